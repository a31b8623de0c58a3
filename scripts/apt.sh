# shellcheck shell=bash
# Source environment.sh first.

# apt_install PACKAGE...: fails without apt, or without a way to be root.
apt_install() {
  local as_root=()
  command -v apt-get >/dev/null || return 1
  if ((EUID != 0)); then
    # sudo may ask for a password only where someone can type it.
    command -v sudo >/dev/null && { sudo -n true 2>/dev/null || [[ -t 2 ]]; } || return 1
    as_root=(sudo)
  fi
  say "installing with apt-get: $*"
  "${as_root[@]}" apt-get update -qq || say "apt-get update failed; trying the lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@"
}
