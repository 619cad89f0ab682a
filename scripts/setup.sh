# shellcheck shell=bash
# What the scripts share: installing packages, and building a preset. Source it.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "error: $*"
  exit 1
}

# Prints the comment at the top of the running script, if asked to.
handle_help() {
  if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    sed -n '2,/^$/s/^# \?//p' "scripts/${0##*/}"
    exit 0
  fi
}

refuse_arguments() {
  if (($#)); then
    say "error: unexpected argument \"$1\"; see $0 --help"
    exit 2
  fi
}

is_installed() {
  if [[ $1 == libboost-dev ]]; then
    dpkg-query -W -f '${db:Status-Status} ${Version}\n' 'libboost1.*[0-9]-dev' 2>/dev/null |
      awk -F '[ .]' '$1 == "installed" && $3 >= 81 { found = 1 } END { exit !found }'
  elif [[ $1 == nodejs || $1 == npm || $1 == chromium ]]; then
    # These often come from elsewhere than apt, and Debian's would then clash with them.
    command -v "${1/nodejs/node}" >/dev/null || [[ $1 == chromium && -n ${CHROMIUM:-} ]]
  else
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
  fi
}

boost_package() {
  local version
  version=$(LC_ALL=C apt-cache policy libboost-dev | awk '$1 == "Candidate:" { print $2 }')
  if [[ $version == [0-9]* ]] && dpkg --compare-versions "$version" ge 1.81; then
    echo libboost-dev
  elif apt-cache show libboost1.81-dev >/dev/null 2>&1; then
    echo libboost1.81-dev
  else
    fail "apt offers no Boost 1.81 or later; Debian 12 and Ubuntu 24.04 do." \
      "With a Boost of your own, set CMAKE_PREFIX_PATH and TICKWIRE_SKIP_SETUP=1."
  fi
}

# Installs what scripts/packages.txt lists for the named jobs, if any of it is missing.
install_packages() {
  [[ -z ${TICKWIRE_SKIP_SETUP:-} ]] || return 0
  local job names package wanted=() missing=() as_root=(env)
  while read -r job names; do
    if [[ " $* " == *" $job "* ]]; then
      for package in $names; do wanted+=("$package"); done
    fi
  done <scripts/packages.txt

  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "This is not Debian or Ubuntu, so nothing is installed for you. You need the equivalents" \
      "of these, with Boost 1.81 or later: ${wanted[*]}"
    return 0
  fi

  for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Missing packages: ${missing[*]/#libboost-dev/libboost-dev (1.81 or later)}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; install them as root, then run $0 again"
    as_root=(sudo env)
  fi

  local apt=("${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  # One unreachable third-party source fails the update, yet the install may still work.
  "${apt[@]}" update >&2 || say "apt-get update failed; trying with the lists at hand"
  if [[ " ${missing[*]} " == *" libboost-dev "* ]]; then
    package=$(boost_package)
    missing=("${missing[@]/#libboost-dev/$package}")
  fi
  # An older Boost's headers have to make way for the new ones, and only a person may agree to that.
  "${apt[@]}" install -y --no-install-recommends --no-remove "${missing[@]}" >&2 ||
    fail "the packages were not installed; run: sudo apt-get install ${missing[*]}"
}

# One compiler for each core, as far as memory allows: one can take 1.5 GB.
job_count() {
  local count memory
  count=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
  if [[ -r /proc/meminfo ]]; then
    memory=$(awk '$1 == "MemTotal:" { print int($2 / 1500000) }' /proc/meminfo)
    count=$((memory < count ? memory : count))
  fi
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((count > 0 ? count : 1))}"
}

# Configures a preset in build/PRESET. Further arguments go to CMake.
configure_preset() {
  local output
  output=$(cmake --preset "$@" ${TICKWIRE_WERROR:+"-DTICKWIRE_WERROR=$TICKWIRE_WERROR"} 2>&1) || {
    say "$output"
    fail "CMake could not configure the preset \"$1\""
  }
}

# Runs a compiler with huge pages under its heap, which makes clang about a tenth quicker.
with_huge_pages() { GLIBC_TUNABLES=glibc.malloc.hugetlb=1 "$@"; }

build_preset() {
  configure_preset "$@"
  with_huge_pages cmake --build "build/$1" --parallel "$(job_count)"
}

# Runs a named step of a longer check. One that fails does not stop the later ones, so that one run
# shows every problem.
stage() {
  local name=$1 start=$SECONDS outcome=passed
  shift
  echo "== $name"
  "$@" || outcome=FAILED
  stages+=("$(printf '%-10s %s in %4d s' "$name" "$outcome" $((SECONDS - start)))")
  echo "== ${stages[-1]}"
}

# Lists the stages, and fails if one of them did.
report_stages() {
  printf '%s\n' "" "${stages[@]}" "total: $SECONDS s"
  [[ ${stages[*]} != *FAILED* ]]
}
