#!/usr/bin/env bash
# Starts the hotspot once the Wi-Fi has been idle for 30 s. A known network, or the hotspot, is left alone.
set -euo pipefail

idle=0
for _ in {1..60}; do
  radios=$(LC_ALL=C nmcli --terse --fields TYPE,STATE device status | sed -n 's/^wifi://p')
  if grep -q '^connected' <<<"$radios"; then exit 0; fi
  # Time spent trying a network does not count, but one that never lets the Pi in gets 2 minutes at most.
  grep -q '^connecting' <<<"$radios" || idle=$((idle + 1))
  [ "$idle" -le 15 ] || break
  sleep 2
done

if ! grep -q '^disconnected\|^connecting' <<<"$radios"; then
  echo "There is no usable Wi-Fi radio. Set the country with raspi-config, under Localisation Options." >&2
  exit 1
fi
echo "No known Wi-Fi is in reach: starting the hotspot."
nmcli connection up lumiboard-hotspot
