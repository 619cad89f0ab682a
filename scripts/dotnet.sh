# shellcheck shell=bash
# Finding and installing the .NET SDK, which Debian does not have. Source it.

# Puts an SDK on the PATH: the one that is there, or the one in build/dotnet of the given checkout.
find_dotnet() {
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
  if [[ -x $1/build/dotnet/lib/dotnet/dotnet ]]; then
    export DOTNET_ROOT=$1/build/dotnet/lib/dotnet
    PATH=$DOTNET_ROOT:$PATH
  fi
  command -v dotnet >/dev/null
}

# The same for this folder, but it first takes .NET 8 from conda-forge if it must and can.
install_dotnet() {
  find_dotnet "$PWD" && return
  [[ -z ${TICKWIRE_SKIP_SETUP:-} ]] && command -v micromamba >/dev/null &&
    micromamba create --yes --quiet --prefix "$PWD/build/dotnet" --override-channels \
      --channel conda-forge dotnet-sdk=8 >&2 &&
    find_dotnet "$PWD"
}
