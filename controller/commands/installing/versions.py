"""Each version of the program is a virtual environment, and /opt/lumiboard is a link to the one in use."""

import csv
import ctypes
import io
import json
import os
import re
import shutil
import zipfile
from contextlib import suppress
from importlib.metadata import Distribution, distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.commands.installing.system import InstallError, System, execute

LINK, VERSIONS = "/opt/lumiboard", "/opt/lumiboard-versions"
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2
_OF_EVERY_ENVIRONMENT = {"pip", "setuptools"}
_ORIGIN = "direct_url.json"
_MADE_BY_PIP = re.compile(rf"__pycache__/|^(\.\./)+bin/|\.dist-info/(INSTALLER|REQUESTED|{_ORIGIN})$")


def next_folder(system: System) -> Path:
    """Returns where to build the next version, and clears away any that a run has left unfinished."""
    in_use = system.path(LINK).resolve().name
    folder = system.path(VERSIONS) / str(int(in_use) + 1 if in_use.isdecimal() else 1)
    _delete(folder)
    folder.mkdir(parents=True)
    return folder


def build(system: System, folder: Path, checkout: Path, package: str | None, *, voice: bool) -> None:
    """Installs the program in `folder`, and then all that its owner had added to the version in use."""
    old = _installed(system.path(LINK))
    # Beside the program, since /tmp may be in a small Pi's memory.
    with TemporaryDirectory(dir=folder) as scratch:
        pip = ("env", f"TMPDIR={scratch}", folder / "bin/pip", "install", "-q", "--disable-pip-version-check")
        execute("env", f"TMPDIR={scratch}", "python3", "-m", "venv", folder)
        execute(*pip, package or f"{_clean_copy(checkout, Path(scratch), system.root)}[pi]")
        new = _installed(folder)
        if "lumiboard" not in new:
            raise InstallError(f"{package} is not Lumiboard: check --package.")
        added = [
            name for name in old.keys() - new.keys() - _OF_EVERY_ENVIRONMENT if _was_asked_for(old[name])
        ]
        extra = "[voice]" if voice or "piper-tts" in old else ""
        if added or extra:
            requirements = [_requirement(name, old[name], folder, Path(scratch)) for name in sorted(added)]
            try:
                # Naming this version keeps pip from replacing it, or what it needs, to suit a plug-in.
                execute(*pip, f"lumiboard{extra}=={new['lumiboard'].version}", *requirements)
            except InstallError:
                names = ", ".join(["the voice"] * bool(extra) + sorted(added))
                raise InstallError(
                    f"pip could not add {names} to the new version, for the reason above. Upgrade a plug-in "
                    f"that is at fault, or remove it with: sudo {LINK}/bin/pip uninstall NAME. If that pip "
                    f"no longer runs, delete the plug-in's .dist-info folder under {LINK}/lib."
                ) from None
            _keep_origins({name: old[name] for name in added}, folder)


def is_in_use(system: System, folder: Path) -> bool:
    return system.path(LINK).resolve() == folder.resolve()


def switch_to(system: System, folder: Path) -> None:
    """Puts a version in use, in one step."""
    link, draft = system.path(LINK), folder.with_name("previous")
    _delete(draft)
    draft.symlink_to(folder.relative_to(link.parent))
    if link.is_symlink() or not link.exists():
        draft.replace(link)
    # Earlier releases have a folder there. A rename cannot replace that, but Linux can exchange the two.
    elif ctypes.CDLL(None, use_errno=True).renameat2(
        _AT_FDCWD, bytes(draft), _AT_FDCWD, bytes(link), _RENAME_EXCHANGE
    ):
        raise InstallError(f"{link} cannot be replaced by a link ({os.strerror(ctypes.get_errno())}).")


def remove_unused(system: System) -> None:
    for folder in system.path(VERSIONS).iterdir():
        if not is_in_use(system, folder):
            _delete(folder)


def remove_all(system: System) -> None:
    _delete(system.path(LINK))
    _delete(system.path(VERSIONS))


def _delete(path: Path) -> None:
    with suppress(FileNotFoundError):
        if path.is_symlink():
            path.unlink()
        else:
            shutil.rmtree(path)


def _clean_copy(checkout: Path, scratch: Path, root: Path) -> Path:
    """Copies the checkout. pip builds in place: it would leave root's files, and pick up an old build."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        unwanted = r"\..*|build|.*\.egg-info" if Path(folder) == checkout else "__pycache__"
        return [name for name in names if re.fullmatch(unwanted, name) or Path(folder, name) == root]

    copy = scratch / "checkout"
    shutil.copytree(checkout, copy, symlinks=True, ignore=left_out, copy_function=shutil.copyfile)
    return copy


def _installed(environment: Path) -> dict[str, Distribution]:
    """Returns the packages by their names. They are read from files, since an old Python may not run."""
    found = distributions(path=[str(path) for path in environment.glob("lib/*/site-packages")])
    return {re.sub(r"[-_.]+", "-", each.name).lower(): each for each in found if each.name}


def _was_asked_for(package: Distribution) -> bool:
    is_plug_in = any(point.group.startswith("lumiboard.") for point in package.entry_points)
    return is_plug_in or package.read_text("REQUESTED") is not None


def _requirement(name: str, package: Distribution, environment: Path, scratch: Path) -> str | Path:
    """Returns what pip installs the same package from.

    The folder that it came from may be gone, so if its installed files will do, they are packed again.
    """
    tags = re.findall(r"(?m)^Tag: (\S+)", package.read_text("WHEEL") or "")
    if not tags:
        raise InstallError(
            f"The plug-in {name} was not installed from a wheel, so it cannot be carried over. First install "
            f"it again with: sudo {LINK}/bin/pip install --use-pep517 --force-reinstall --no-deps FOLDER"
        )
    site = Path(str(package.locate_file("")))
    is_same_python = (environment / "lib" / site.parent.name).exists()
    if not is_same_python and not tags[-1].startswith("py3-"):
        origin = json.loads(package.read_text(_ORIGIN) or "{}")
        return f"{name} @ {origin['url']}" if origin and "vcs_info" not in origin else name
    stem = f"{name.replace('-', '_')}-{package.version}"
    wheel = scratch / f"{stem}-{tags[-1]}.whl"
    rows = csv.reader((package.read_text("RECORD") or "").splitlines())
    kept = [row for row in rows if row and (site / row[0]).is_file() and not _MADE_BY_PIP.search(row[0])]
    with zipfile.ZipFile(wheel, "w", strict_timestamps=False) as packed:
        for file, *_ in kept:
            if file.endswith(".dist-info/RECORD"):
                with io.TextIOWrapper(packed.open(file, "w"), "utf-8", newline="") as record:
                    csv.writer(record).writerows(kept)
            else:
                packed.write(site / file, re.sub(r"^(\.\./)+", f"{stem}.data/data/", file))
    return wheel


def _keep_origins(old: dict[str, Distribution], environment: Path) -> None:
    """Puts back where each package first came from, in place of the wheel that was made to carry it over."""
    for name, package in _installed(environment).items():
        for file in package.files or () if name in old else ():
            if file.name == _ORIGIN and file.parent.suffix == ".dist-info":
                if origin := old[name].read_text(_ORIGIN):
                    Path(file.locate()).write_text(origin, "utf-8")
                else:
                    Path(file.locate()).unlink()
