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


def test_of_all_that_systemd_offers_the_service_may_only_power_off():
    program("systemd-analyze")
    policies = Path("/usr/share/polkit-1/actions").glob("*.policy")
    actions = sorted(
        name for path in policies for name in re.findall(r'<action id="(.*?)"', path.read_text())
    )
    assert {"org.freedesktop.login1.reboot", "org.freedesktop.systemd1.manage-units"} < set(actions)
    question = json.dumps([str(ROOT / "systemd/polkit/50-lumiboard.rules"), ["lumiboard", "guest"], actions])
    assert subprocess.check_output(
        [program("node"), "-e", ASK_THE_RULE, question], text=True
    ).splitlines() == [
        "lumiboard org.freedesktop.login1.power-off",
        "lumiboard org.freedesktop.login1.power-off-multiple-sessions",
    ]
