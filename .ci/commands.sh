# shellcheck shell=bash

# Prints a build's compile_commands.json without g++'s precompiled headers, which would hide a missing #include.
plain_compile_commands() { sed -E 's/ -Winvalid-pch -include [^ ]*cmake_pch\.hxx//' "$1/compile_commands.json"; }
