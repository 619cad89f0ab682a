# shellcheck shell=bash
# An apt of the build's own, which leaves the machine's sources, lists and architectures as they
# are. Source it after setup.sh.

# Prints the address of the mirror from which this machine gets Debian 12.
debian_mirror() {
  local mirror
  # shellcheck disable=SC2016 # apt fills this in.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
  [[ -n $mirror ]] || fail "apt knows no mirror of Debian 12; on that system, run apt-get update"
  echo "$mirror"
}

# Usage: start_private_apt FOLDER SOURCES [APT_OPTION...]
# Fetches the lists of SOURCES into FOLDER. Then private_apt is an apt-get that uses them, believes
# that nothing is installed, and keeps what it would install in FOLDER/archives.
start_private_apt() {
  local folder=$1
  mkdir -p "$folder"/{lists,archives}/partial
  echo "$2" >"$folder/sources.list"
  : >"$folder/status"
  private_apt_options=(-o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$folder/lists" -o "Dir::State::status=$folder/status"
    -o "Dir::State::extended_states=$folder/extended_states" -o "Dir::Cache=$folder"
    -o "APT::Sandbox::User=$(id -un)" "${@:3}")
  private_apt update --error-on=any
}

private_apt() { apt-get -q "${private_apt_options[@]}" "$@" >&2; }

# A folder that a script has filled is good until that script changes.
is_fetched() { cmp -s "scripts/${0##*/}" "$1/fetched-by"; }
mark_fetched() { cp "scripts/${0##*/}" "$1/fetched-by"; }
