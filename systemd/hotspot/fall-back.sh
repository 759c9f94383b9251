#!/usr/bin/env bash
# Starts the hotspot once the Wi-Fi has been idle for 30 s. After 5 minutes with no phone, the hotspot makes
# way for those 30 s again, in case a known network is back. A network that works is left alone.
set -euo pipefail
export LC_ALL=C

# Prints STATE:PROFILE:DEVICE for each radio.
radios() {
  nmcli --terse --fields TYPE,STATE,CONNECTION,DEVICE device status | sed -n 's/^wifi://p'
}

hotspot=$(radios | sed -n 's/^connected:lumiboard-hotspot://p')
if [ -n "$hotspot" ]; then
  profiles=$(nmcli --terse --fields TYPE,AUTOCONNECT connection show)
  grep -qx '802-11-wireless:yes' <<<"$profiles" || exit 0
  for _ in {1..30}; do
    sleep 10
    # If iw fails, so does this script, and the hotspot stays.
    phones=$(iw dev "$hotspot" station dump)
    [ -z "$phones" ] || exit 0
  done
  # This fails only if something else has taken the radio meanwhile.
  nmcli connection down lumiboard-hotspot >/dev/null 2>&1 || exit 0
fi

idle=0
for look in {0..60}; do
  [ "$look" = 0 ] || sleep 2
  radios=$(radios)
  # The trial is the owner's page joining a network. NetworkManager ends one that does not work.
  if grep -q '^connected\|^[^:]*:lumiboard-trial:' <<<"$radios"; then exit 0; fi
  # Time spent trying a network does not count, but one that never lets the Pi in gets 2 minutes at most.
  grep -q '^connecting' <<<"$radios" || idle=$((idle + 1))
  [ "$idle" -le 15 ] || break
done

if ! grep -q '^disconnected\|^connecting' <<<"$radios"; then
  echo "There is no usable Wi-Fi radio. Set the country with raspi-config, under Localisation Options." >&2
  exit 1
fi
# A board away from home comes here every few minutes, which is not worth the journal's space.
if [ -n "$hotspot" ]; then exec >/dev/null; fi
echo "No known Wi-Fi is in reach: starting the hotspot."
nmcli connection up lumiboard-hotspot
