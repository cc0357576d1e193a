# shellcheck shell=bash
# What tools/run, tools/test and CI share: installing what is missing, and building. All of it prints to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
jobs=$(getconf _NPROCESSORS_ONLN)
missing=()

# need PACKAGE CHECK...: notes Debian's PACKAGE as missing unless CHECK passes, so any other copy will do too.
need() {
  local package=$1
  shift
  "$@" >/dev/null 2>&1 </dev/null || missing+=("$package")
}

has_header() { printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | "${CXX:-c++}" -E -x c++ -; }
has_library() { "${CXX:-c++}" -shared -x c++ /dev/null -o /dev/null "-l$1"; }
has_catch2() { has_header catch2/catch.hpp || has_header catch2/catch_all.hpp; }
is_debian() { [[ -e /etc/debian_version ]]; }

need_for_tools() {
  need g++ command -v "${CXX:-c++}"
  need make command -v make
  need cmake command -v cmake
  need opencl-clhpp-headers has_header CL/opencl.hpp
  need ocl-icd-opencl-dev has_library OpenCL
  need libfmt-dev has_header fmt/format.h
  need libcli11-dev has_header CLI/CLI.hpp
  need nlohmann-json3-dev has_header nlohmann/json.hpp
  need libcurl4-openssl-dev has_header curl/curl.h
  need libssl-dev has_header openssl/evp.h
  # Elsewhere, any driver that is installed will do.
  if is_debian; then
    need pocl-opencl-icd test -e /etc/OpenCL/vendors/pocl.icd
  else
    need pocl-opencl-icd compgen -G '/etc/OpenCL/vendors/*.icd'
  fi
}

need_for_tests() {
  need_for_tools
  need catch2 has_catch2
  need pkg-config command -v pkg-config
  need openssl command -v openssl
  need b3sum command -v b3sum
  need libgmp-dev has_header gmpxx.h
  need python3-venv python3 -c 'import ensurepip'
  need python3-dev python3 -c 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")'
}

# Puts a python3 that has tests/requirements.txt first on the path. It is kept in the user's cache.
use_python_packages() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/portakern-checks/python
  if ! cmp --silent "$root/tests/requirements.txt" "$folder/installed"; then
    echo "Installing tests/requirements.txt in $folder" >&2
    quietly python3 -m venv --clear "$folder"
    quietly "$folder/bin/python3" -m pip install --requirement "$root/tests/requirements.txt"
    cp "$root/tests/requirements.txt" "$folder/installed"
  fi
  export PATH=$folder/bin:$PATH
}

install_missing() {
  ((${#missing[@]} > 0)) || return 0
  if ! is_debian; then
    echo "Install your system's packages for these, as Debian names them, and run this again: ${missing[*]}"
    exit 1
  fi
  echo "Installing ${missing[*]}"
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  missing=()
} >&2 </dev/null

# Runs a step of the build, and shows its output only if it fails.
quietly() {
  local log
  log=$("$@" 2>&1 </dev/null) || {
    echo "$log" >&2
    exit 1
  }
}

# build_target TARGET [CMAKE_OPTION...]
build_target() {
  local target=$1
  shift
  if [[ ! -e $build/bin/portakern ]]; then
    echo "Building in $build; the first time takes a few minutes" >&2
    quietly cmake -S "$root" -B "$build" "$@"
  elif (($# > 0)); then
    quietly cmake -S "$root" -B "$build" "$@"
  fi
  # shellcheck disable=SC2086 # TARGET may be several.
  quietly cmake --build "$build" --parallel "$jobs" --target $target
}
