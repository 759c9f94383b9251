"""A folder that stands for a Pi, on which the install script's second stage runs in this process."""

from unittest import mock

from benchmarks.harness.programs import ROOT, program
from controller.commands.installing import finish, versions
from controller.commands.installing.__main__ import choose_hotspot
from controller.commands.installing.system import InstallError, System

ZERO, ZERO_2, PI_4, PI_5 = 0x900093, 0x902120, 0xC03114, 0xC04170
# The lines of Raspberry Pi OS's own file that are not comments, less a few.
STOCK = "dtparam=audio=on\ndtoverlay=vc4-kms-v3d\narm_boost=1\n\n[cm4]\notg_mode=1\n\n[all]\n"


class ScratchPi(System):
    """Keeps the system's commands in `commands`. Those that begin with any of `failing` fail."""

    def __init__(self, folder, revision=PI_4, boot=STOCK):
        super().__init__(folder / "pi")
        self.commands, self.failing = [], ()
        self.config = self.path("/etc/lumiboard/lumiboard.toml")
        self.boot = self.write("/boot/firmware/config.txt", boot)
        self.write("/proc/device-tree/system/linux,revision", revision.to_bytes(4))
        for name in ("/etc/lumiboard", "/var/lib/lumiboard"):
            self.path(name).mkdir(parents=True)

    def run(self, *command):
        self.commands.append(line := " ".join(map(str, command)))
        if line.startswith(self.failing):
            raise InstallError(f"This failed: {line}")

    def write(self, name, content):
        (path := self.path(name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def files(self):
        """All but the program's."""
        paths = {str(path.relative_to(self.root)): path for path in self.root.rglob("*") if path.is_file()}
        return {name: path.read_bytes() for name, path in paths.items() if not name.startswith("opt/")}

    @property
    def version(self):
        return self.path("/opt/lumiboard/bin/lumiboard").read_text()

    def install(self, version="new", hotspot=None):
        """Returns what the owner is told."""
        program("mosquitto_passwd")
        self.notes, self.commands = [], []
        folder = versions.next_folder(self)
        self.write(folder / "bin/lumiboard", version)
        with mock.patch("signal.signal"):
            finish.finish(self, ROOT / "systemd", folder, choose_hotspot(self, hotspot))
        return "\n".join(self.notes)
