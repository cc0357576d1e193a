#pragma once

#include <CLI/CLI.hpp>

#include "tools/portakern/commands.hpp"

namespace portakern::tools {

inline void add_algorithm_option(CLI::App& command, std::string& name) {
  command
      .add_option("-a,--algorithm", name,
                  "sha256 (the default), sha256d, sha384, sha512, sha3-256, sha3-512, keccak256, blake3, blake3-BITS, "
                  "x11, cubehashR/B-H or cubehashI+R/B+F-H")
      ->type_name("ALGO");
}

/// Both portakern and portakern-mpi have this command.
inline void declare_search(CLI::App& command, SearchOptions& options) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* text) {
    return command.add_option(name, value, text)->type_name(type);
  };
  add_algorithm_option(command, options.algorithm);
  auto* prefix = add("--prefix", options.prefix, "TEXT", "The message before the nonce");
  add("--prefix-hex", options.prefix_hex, "HEX", "The same in hex")->excludes(prefix);
  auto* suffix = add("--suffix", options.suffix, "TEXT", "The message after the nonce");
  add("--suffix-hex", options.suffix_hex, "HEX", "The same in hex")->excludes(suffix);
  add("--nonce", options.nonce, "ENCODING", "be:BYTES, le:BYTES, decimal or hex");
  auto* zeros = add("--zero-bits", options.zero_bits, "N", "A hit's digest starts with this many zero bits");
  auto* target = add("--target", options.target, "HEX", "A hit's digest is at most this")->excludes(zeros);
  auto* equals = add("--equals", options.equals, "HEX", "A hit's digest is exactly this")->excludes(zeros, target);
  add("--amoveo", options.amoveo, "DIFFICULTY", "A hit's Amoveo score is above this")->excludes(zeros, target, equals);
  auto* bitcoin = add("--bitcoin", options.bitcoin, "HEX", "Search the nonce of this 80-byte header");
  auto* dash = add("--dash", options.dash, "HEX", "The same with X11")->excludes(bitcoin);
  for (auto* header : {bitcoin, dash}) {
    header->excludes("-a", "--prefix", "--prefix-hex", "--suffix", "--suffix-hex", "--nonce", "--zero-bits", "--equals",
                     "--amoveo");
  }
  add("--from", options.from, "N", "The first nonce; default 0");
  add("--count", options.count, "N", "How many nonces; default all that follow");
  add("--checkpoint", options.checkpoint, "FILE", "Keep the place here, and go on from it");
  command.add_flag("--all", options.all, "Print every hit, and not only the lowest");
  command.add_flag("--json", options.json, "Print a JSON object for each hit");
}

}  // namespace portakern::tools
