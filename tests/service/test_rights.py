import json
import re
import subprocess
from pathlib import Path

from benchmarks.harness.programs import ROOT, program

ASK_THE_RULE = """
const [path, users, actions] = JSON.parse(process.argv[1]);
const rules = [];
const polkit = { addRule: (rule) => rules.push(rule), Result: { YES: "yes", NOT_HANDLED: null } };
require("vm").runInNewContext(require("fs").readFileSync(path, "utf8"), { polkit });
for (const user of users)
  for (const id of actions) if (rules.some((rule) => rule({ id }, { user }))) console.log(user, id);
"""
# From NetworkManager 1.42's policy file, as the daemon itself is not installed for the tests.
NETWORK_ACTIONS = """
checkpoint-rollback enable-disable-connectivity-check enable-disable-network enable-disable-statistics
enable-disable-wifi enable-disable-wimax enable-disable-wwan network-control reload settings.modify.global-dns
settings.modify.hostname settings.modify.own settings.modify.system sleep-wake wifi.scan wifi.share.open
wifi.share.protected
"""


def test_the_service_may_only_power_off_restart_and_change_the_wifi():
    program("systemd-analyze")
    policies = Path("/usr/share/polkit-1/actions").glob("*.policy")
    offered = {name for path in policies for name in re.findall(r'<action id="(.*?)"', path.read_text())}
    actions = sorted(offered | {f"org.freedesktop.NetworkManager.{name}" for name in NETWORK_ACTIONS.split()})
    assert {"org.freedesktop.login1.halt", "org.freedesktop.systemd1.manage-units"} < set(actions)
    question = json.dumps([str(ROOT / "systemd/polkit/50-lumiboard.rules"), ["lumiboard", "guest"], actions])
    assert subprocess.check_output(
        [program("node"), "-e", ASK_THE_RULE, question], text=True
    ).splitlines() == [
        "lumiboard org.freedesktop.NetworkManager.network-control",
        "lumiboard org.freedesktop.NetworkManager.settings.modify.system",
        "lumiboard org.freedesktop.NetworkManager.wifi.scan",
        "lumiboard org.freedesktop.NetworkManager.wifi.share.protected",
        "lumiboard org.freedesktop.login1.power-off",
        "lumiboard org.freedesktop.login1.power-off-multiple-sessions",
        "lumiboard org.freedesktop.login1.reboot",
        "lumiboard org.freedesktop.login1.reboot-multiple-sessions",
    ]
