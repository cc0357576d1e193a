# shellcheck shell=bash
# The checks' tools that Debian lacks come from conda-forge, through micromamba, and are kept in the user's cache.

# conda_folder NAME=VERSION [OPTION...]: installs that package unless it is there, and prints its folder.
conda_folder() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/portakern-checks/${1/=/-}
  if [[ ! -e $folder/installed ]]; then
    rm -rf "$folder"
    mkdir -p "${folder%/*}"
    # Checks that run side by side share micromamba's downloads.
    flock "${folder%/*}" micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@" >&2 || return
    touch "$folder/installed"
  fi
  echo "$folder"
}
