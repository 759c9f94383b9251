#!/usr/bin/env bash
# Installs, upgrades or removes the service. Saved games and settings are never touched.
set -euo pipefail
# sudo keeps a stricter mask, which would hide the program from the service's user.
umask 022

usage="Usage: sudo $0 [--uninstall] [--root DIR] [--package WHAT]
  --root DIR      Put the files under DIR, and leave this system's packages, users and services alone.
  --package WHAT  What pip installs, in place of this checkout with its Pi libraries."
here=$(cd "$(dirname "$0")" && pwd)
root=""
package=""
action=install_all

fail() {
  echo "$1" >&2
  exit 1
}

on_this_system() {
  if [ -z "$root" ]; then "$@"; fi
}

install_all() {
  on_this_system prepare_system
  install_program
  install -D -m 644 "$here/lumiboard.service" "$root/etc/systemd/system/lumiboard.service"
  install -D -m 644 "$here/99-lumiboard.rules" "$root/etc/udev/rules.d/99-lumiboard.rules"
  install -D -m 644 "$here/mosquitto/lumiboard.conf" "$root/etc/mosquitto/conf.d/lumiboard.conf"
  install -D -m 644 "$here/mosquitto/lumiboard.acl" "$root/etc/mosquitto/lumiboard.acl"
  install -D -m 644 "$here/lumiboard.toml" "$root/etc/lumiboard/lumiboard.toml.example"
  [ -e "$root/etc/lumiboard/lumiboard.toml" ] || install -m 644 "$here/lumiboard.toml" "$root/etc/lumiboard/"
  install -d -m 700 "$root/var/lib/lumiboard"
  make_broker_account
  on_this_system start_services
  echo "Lumiboard is installed. Its settings are in /etc/lumiboard/lumiboard.toml; docs/first-boot.md goes on."
}

prepare_system() {
  local packages=(gcc mosquitto python3-dev python3-venv) group
  if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
    apt-get update
    apt-get install -y "${packages[@]}"
  fi
  for group in gpio spi dialout; do groupadd --system --force "$group"; done
  id lumiboard >/dev/null 2>&1 ||
    useradd --system --user-group --home-dir /var/lib/lumiboard --shell /usr/sbin/nologin lumiboard
  usermod --append --groups gpio,spi,dialout lumiboard
}

install_program() (
  if [ -z "$package" ]; then
    # pip builds in place. In the checkout it would leave root's files, and pick up an older build's.
    copy=$(mktemp -d)
    trap 'rm -rf "$copy"' EXIT
    tar -C "$here/.." --exclude='./.*' --exclude=./build --exclude='./*.egg-info' -cf - . | tar -C "$copy" -xf -
    package="${copy}[pi]"
  fi
  echo "Installing the program. On a Pi this takes some minutes."
  pip=("$root/opt/lumiboard/bin/pip" install --quiet --disable-pip-version-check)
  # Upgrading the system's Python leaves a virtual environment that no longer runs.
  "${pip[0]}" --version >/dev/null 2>&1 || python3 -m venv --clear "$root/opt/lumiboard"
  "${pip[@]}" --upgrade "$package"
  install -d "$root/usr/local/bin"
  ln -sf /opt/lumiboard/bin/lumiboard "$root/usr/local/bin/lumiboard"
)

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
  chown -R lumiboard: /var/lib/lumiboard /etc/lumiboard/mqtt-password
  chown mosquitto: /etc/mosquitto/lumiboard.passwd
  udevadm control --reload
  udevadm trigger
  systemctl daemon-reload
  systemctl enable mosquitto lumiboard
  systemctl restart mosquitto
  # A board that is not calibrated yet cannot start, which is no failure of the installation.
  systemctl restart --no-block lumiboard
}

uninstall() {
  if [ -e "$root/etc/systemd/system/lumiboard.service" ]; then on_this_system systemctl disable --now lumiboard; fi
  rm -rf "$root/opt/lumiboard"
  rm -f "$root/usr/local/bin/lumiboard" "$root/etc/systemd/system/lumiboard.service" \
    "$root/etc/udev/rules.d/99-lumiboard.rules" "$root/etc/mosquitto/conf.d/lumiboard.conf" \
    "$root/etc/mosquitto/lumiboard.acl" "$root/etc/mosquitto/lumiboard.passwd"
  on_this_system systemctl daemon-reload
  on_this_system systemctl try-restart mosquitto || true
  echo "Lumiboard is removed. Saved games stay in /var/lib/lumiboard, and settings in /etc/lumiboard."
}

while [ $# -gt 0 ]; do
  case "$1" in
  --uninstall) action=uninstall ;;
  --root) [ -n "${2:-}" ] || fail "--root needs a folder." && root=$2 && shift ;;
  --package) [ -n "${2:-}" ] || fail "--package needs what to install." && package=$2 && shift ;;
  -h | --help) echo "$usage" && exit ;;
  *) fail "There is no option $1. $usage" ;;
  esac
  shift
done
[ -n "$root" ] || [ "$(id -u)" = 0 ] || fail "This changes the system: run it with sudo."
if [ "$action" = uninstall ]; then uninstall; else install_all; fi
