# shellcheck shell=bash

# units_of BUILD: what that build compiles for the files of standard input, which is each file itself, or the one that
# joins it with its neighbours. Files that the build leaves out, such as CUDA's where there is no toolkit, give nothing.
units_of() {
  local sources units
  sources=$(sed "s|^|$PWD/|")
  units=$(sed -nE 's/^ *"file": "(.*)",?$/\1/p' "$1/compile_commands.json" | sort -u)
  while read -r unit; do
    if grep -qFx "$unit" <<<"$sources" || { [[ $unit == */Unity/* ]] && grep -qF "$sources" "$unit"; }; then echo "$unit"; fi
  done <<<"$units"
}
