"""What systemd/install.sh does, in two stages.

The first runs from the checkout on the system's Python, so its modules import only the standard library.
It builds a new version beside the working one. The second runs in that version, and puts it in place.

| Module | Stage | Job |
|---|---|---|
| `__main__` | First | The options, the system's packages, and uninstalling |
| `system` | Both | Commands, and files that are all written before any is replaced |
| `versions` | Both | The virtual environments, their plug-ins, and the link to the one in use |
| `shipped` | Both | The units and rules that are copied, and the hotspot |
| `mosquitto` | Both | The broker's files, and whether they suit what its owner has set |
| `finish` | Second | The order of the changes, and the last words |
| `settings` | Second | Reading the board's own files, and adding to them |
| `boot_config` | Second | config.txt |
| `pico` | Second | The firmware |
"""
