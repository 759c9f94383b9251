#!/usr/bin/env bash
# Installs, upgrades or removes the service. Saved games and settings are never touched.
set -euo pipefail
# sudo keeps a stricter mask, which would hide the program from the service's user.
umask 022

usage="Usage: sudo $0 [--voice] [--hotspot | --no-hotspot] [--uninstall] [--root DIR] [--package WHAT]
  --voice         Add Piper, a natural voice for a Pi with 1 GB of memory or more. Later upgrades keep it.
  --hotspot       Make the Pi its own hotspot whenever it finds no known Wi-Fi.
  --no-hotspot    Remove that hotspot. With neither option, it stays as it is.
  --root DIR      Put the files under DIR, and only list the commands that would change this system.
  --package WHAT  What pip installs, in place of this checkout with its Pi libraries."
here=$(cd "$(dirname "$0")" && pwd)
root=""
package=""
extras=pi
action=install_all
hotspot=as_before
hotspot_profile=/etc/NetworkManager/system-connections/lumiboard-hotspot.nmconnection

fail() {
  echo "$1" >&2
  exit 1
}

on_this_system() {
  if [ -z "$root" ]; then "$@"; else echo "Left out: $*"; fi
}

install_all() {
  if [ "$hotspot" = as_before ] && [ -e "$root$hotspot_profile" ]; then hotspot=on; fi
  # Installing NetworkManager beside another network manager could cut the Pi off, so that is left to its owner.
  [ "$hotspot" != on ] || [ -n "$root" ] || systemctl is-active --quiet NetworkManager ||
    fail "The hotspot needs NetworkManager, which is not running. Use Raspberry Pi OS Bookworm or later."
  prepare_system
  install_program
  install -D -m 644 "$here/lumiboard.service" "$root/etc/systemd/system/lumiboard.service"
  install -D -m 644 "$here/99-lumiboard.rules" "$root/etc/udev/rules.d/99-lumiboard.rules"
  install -D -m 644 "$here/polkit/50-lumiboard.rules" "$root/etc/polkit-1/rules.d/50-lumiboard.rules"
  install -D -m 644 "$here/lumiboard.toml" "$root/etc/lumiboard/lumiboard.toml.example"
  [ -e "$root/etc/lumiboard/lumiboard.toml" ] || install -m 644 "$here/lumiboard.toml" "$root/etc/lumiboard/"
  install -d -m 700 "$root/var/lib/lumiboard"
  configure_broker
  make_broker_account
  start_services
  if [ "$hotspot" = on ]; then install_hotspot; elif [ "$hotspot" = off ]; then remove_hotspot; fi
  echo "Lumiboard is installed. Its settings are in /etc/lumiboard/lumiboard.toml; docs/first-boot.md goes on."
}

prepare_system() {
  local packages=(alsa-utils espeak-ng gcc mosquitto polkitd python3-dev python3-venv) group
  # NetworkManager gives the phones their addresses through dnsmasq.
  [ "$hotspot" != on ] || packages+=(dnsmasq-base)
  if [ -n "$root" ] || ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
    on_this_system apt-get update
    on_this_system apt-get install -y "${packages[@]}"
  fi
  for group in gpio spi dialout audio; do on_this_system groupadd --system --force "$group"; done
  id lumiboard >/dev/null 2>&1 ||
    on_this_system useradd --system --user-group --home-dir /var/lib/lumiboard --shell /usr/sbin/nologin lumiboard
  on_this_system usermod --append --groups gpio,spi,dialout,audio lumiboard
}

install_program() (
  if [ -z "$package" ]; then
    # pip builds in place. In the checkout it would leave root's files, and pick up an older build's.
    copy=$(mktemp -d)
    trap 'rm -rf "$copy"' EXIT
    tar -C "$here/.." --exclude='./.*' --exclude=./build --exclude='./*.egg-info' -cf - . | tar -C "$copy" -xf -
    # Found by its files, since an old environment may no longer run.
    if compgen -G "$root/opt/lumiboard/lib/*/site-packages/piper" >/dev/null; then extras=pi,voice; fi
    package="${copy}[$extras]"
  fi
  echo "Installing the program. On a Pi this takes some minutes."
  pip=("$root/opt/lumiboard/bin/pip" install --quiet --disable-pip-version-check)
  # Upgrading the system's Python leaves a virtual environment that no longer runs.
  "${pip[0]}" --version >/dev/null 2>&1 || python3 -m venv --clear "$root/opt/lumiboard"
  "${pip[@]}" --upgrade "$package"
  install -d "$root/usr/local/bin"
  ln -sf /opt/lumiboard/bin/lumiboard "$root/usr/local/bin/lumiboard"
)

configure_broker() {
  local etc="$root/etc/mosquitto" answer board seats
  remove_broker_settings
  install -D -m 644 "$here/mosquitto/lumiboard.conf" "$etc/conf.d/lumiboard.conf"
  # With the service's home, it finds the same data folder as the service does.
  answer=$(HOME=/var/lib/lumiboard XDG_DATA_HOME='' "$root/opt/lumiboard/bin/python" -I \
    -m controller.commands.broker_files "$root/etc/lumiboard/lumiboard.toml" "$etc/lumiboard.pem" "$root") ||
    answer="table nowhere"
  read -r board seats <<<"${answer##*$'\n'}"
  install_acl "$board" lumiboard.acl lumiboard.acl
  case "$seats" in
  tls)
    install -m 644 "$here/mosquitto/lumiboard_tls.conf" "$etc/conf.d/"
    install_acl "$board" lumiboard_tls.acl lumiboard_seats.acl lumiboard.acl
    ;;
  plain) install_acl "$board" lumiboard.acl lumiboard_seats.acl lumiboard.acl ;;
  *) echo "mosquitto has no port 8883, so MQTT clients can only watch. Mend the fault above, and run this again." >&2 ;;
  esac
}

# Takes the board's id, the name of the file to write, and the shipped files that make it up.
install_acl() {
  install -m 600 /dev/null "$root/etc/mosquitto/$2"
  (cd "$here/mosquitto" && sed "s|/v1/table/|/v1/$1/|" "${@:3}") >"$root/etc/mosquitto/$2"
}

remove_broker_settings() {
  rm -f "$root"/etc/mosquitto/{conf.d/lumiboard{,_tls}.conf,lumiboard{,_tls}.acl,lumiboard.pem}
}

make_broker_account() (
  umask 077
  secret="$root/etc/lumiboard/mqtt-password"
  accounts="$root/etc/mosquitto/lumiboard.passwd"
  if [ ! -s "$secret" ]; then
    python3 -c 'import secrets; print(secrets.token_hex(24))' >"$secret"
    rm -f "$accounts"
  fi
  if [ ! -s "$accounts" ]; then
    # Hashed in place, because a password on the command line would show in ps.
    echo "lumiboard:$(cat "$secret")" >"$accounts.new"
    mosquitto_passwd -U "$accounts.new"
    mv "$accounts.new" "$accounts"
  fi
)

start_services() {
  local file
  on_this_system chown -R lumiboard: /var/lib/lumiboard /etc/lumiboard/mqtt-password
  # mosquitto wants these files to be its own, and closed to everyone else.
  for file in /etc/mosquitto/lumiboard{.passwd,.pem,_tls.acl,.acl}; do
    [ ! -e "$root$file" ] || on_this_system chown mosquitto: "$file"
  done
  on_this_system udevadm control --reload
  on_this_system udevadm trigger
  on_this_system systemctl daemon-reload
  on_this_system systemctl enable mosquitto lumiboard
  on_this_system systemctl restart mosquitto
  # A board that is not calibrated yet cannot start, which is no failure of the installation.
  on_this_system systemctl restart --no-block lumiboard
}

install_hotspot() {
  local profile="$root$hotspot_profile"
  install -D -m 755 "$here/hotspot/fall-back.sh" "$root/usr/local/lib/lumiboard/hotspot-fall-back"
  install -m 644 "$here"/hotspot/lumiboard-hotspot.{service,timer} "$root/etc/systemd/system/"
  if [ ! -s "$profile" ]; then
    # NetworkManager ignores a profile that others can read. The password avoids letters that look like digits.
    install -D -m 600 /dev/null "$profile"
    python3 - "$here/hotspot/lumiboard-hotspot.nmconnection" >"$profile" <<'PYTHON'
import secrets, sys, uuid
password = "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz") for _ in range(12))
print(open(sys.argv[1]).read().format(uuid=uuid.uuid4(), password=password), end="")
PYTHON
  fi
  on_this_system nmcli connection load "$hotspot_profile"
  on_this_system systemctl daemon-reload
  on_this_system systemctl enable --now lumiboard-hotspot.timer
  echo "With no known Wi-Fi, the Pi becomes the hotspot $(sed -n 's/^ssid=//p' "$profile")," \
    "with the password $(sed -n 's/^psk=//p' "$profile"). Phones then open http://10.42.0.1:8080/phone."
}

remove_hotspot() {
  [ -e "$root/etc/systemd/system/lumiboard-hotspot.timer" ] || [ -e "$root$hotspot_profile" ] || return 0
  on_this_system systemctl disable --now lumiboard-hotspot.timer || true
  rm -rf "$root$hotspot_profile" "$root/usr/local/lib/lumiboard" \
    "$root"/etc/systemd/system/lumiboard-hotspot.{service,timer}
  on_this_system systemctl daemon-reload
  on_this_system nmcli connection reload || true
}

uninstall() {
  if [ -e "$root/etc/systemd/system/lumiboard.service" ]; then on_this_system systemctl disable --now lumiboard; fi
  remove_hotspot
  rm -rf "$root/opt/lumiboard"
  remove_broker_settings
  rm -f "$root/usr/local/bin/lumiboard" "$root/etc/systemd/system/lumiboard.service" \
    "$root/etc/udev/rules.d/99-lumiboard.rules" "$root/etc/mosquitto/lumiboard.passwd" \
    "$root/etc/polkit-1/rules.d/50-lumiboard.rules"
  on_this_system systemctl daemon-reload
  on_this_system systemctl try-restart mosquitto || true
  echo "Lumiboard is removed. Saved games stay in /var/lib/lumiboard, and settings in /etc/lumiboard."
}

while [ $# -gt 0 ]; do
  case "$1" in
  --voice) extras=pi,voice ;;
  --hotspot) hotspot=on ;;
  --no-hotspot) hotspot=off ;;
  --uninstall) action=uninstall ;;
  --root) [ -n "${2:-}" ] || fail "--root needs a folder." && root=$2 && shift ;;
  --package) [ -n "${2:-}" ] || fail "--package needs what to install." && package=$2 && shift ;;
  -h | --help) echo "$usage" && exit ;;
  *) fail "There is no option $1. $usage" ;;
  esac
  shift
done
[ -z "$package" ] || [ "$extras" = pi ] || fail "With --package, leave out --voice and name the extra: WHAT[pi,voice]."
[ -n "$root" ] || [ "$(id -u)" = 0 ] || fail "This changes the system: run it with sudo."
if [ "$action" = uninstall ]; then uninstall; else install_all; fi
