#!/usr/bin/env bash
# Installs, upgrades or removes Lumiboard: see --help. The work is done in controller/commands/installing.
set -euo pipefail

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  echo "Lumiboard needs Python 3.11 or later. Use Raspberry Pi OS Bookworm or later." >&2
  exit 1
fi
checkout=$(dirname "$(readlink -f "$0")")/..
# -B leaves none of root's files in the checkout, and -P keeps the current folder off the path.
PYTHONPATH=$checkout exec python3 -B -P -m controller.commands.installing "$@"
