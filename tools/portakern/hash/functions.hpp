#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <portakern/hash_function.hpp>

#include "tools/common/output.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {

/// The functions of one `hash` command: that of -a, and those that a list's tags name. With a key, all are HMACs.
class HashFunctions {
 public:
  /// Reads the key, whose file must not be the output.
  HashFunctions(const HashOptions& options, const Output& output);

  [[nodiscard]] const HashFunction& chosen() const { return chosen_; }
  /// For a tag as we, coreutils or OpenSSL write it. Throws BadArgument, also if it does not agree on a key.
  const HashFunction& tagged(std::string_view tag);

 private:
  [[nodiscard]] HashFunction named(std::string_view name) const;

  std::optional<std::vector<std::uint8_t>> key_;
  HashFunction chosen_;
  std::string last_tag_;
  std::optional<HashFunction> last_tagged_;
};

}  // namespace portakern::tools
