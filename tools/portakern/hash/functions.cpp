#include "tools/portakern/hash/functions.hpp"

#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "tools/common/text.hpp"

namespace portakern::tools {
namespace {

constexpr std::size_t largest_key_file = 64 << 10;

std::optional<std::vector<std::uint8_t>> read_key(const HashOptions& options, const Output& output) {
  if (!options.hmac_key_file) return std::nullopt;
  Input file(*options.hmac_key_file);
  if ((file.is_standard_input() || are_one_pipe(file.descriptor(), STDIN_FILENO)) &&
      std::ranges::count(options.files, "-") > 0) {
    throw BadArgument("the key and the data cannot both come from standard input; name the files");
  }
  output.protect_key(file);
  const std::string text = file.read_text(largest_key_file);
  auto key = naming(file.name() + " (a key in hex)", [&] { return parse_hex(text); });
  if (key.empty()) throw BadArgument(fmt::format("{} holds no key; write one there in hex", file.name()));
  return key;
}

}  // namespace

HashFunctions::HashFunctions(const HashOptions& options, const Output& output)
    : key_(read_key(options, output)), chosen_(named(options.algorithm)) {}

const HashFunction& HashFunctions::tagged(std::string_view tag) {
  if (last_tagged_ && tag == last_tag_) return *last_tagged_;
  std::string name = lower_case(tag);
  // A plain digest proves nothing to one who asks for an HMAC.
  if (name.starts_with("hmac-") != key_.has_value()) {
    throw BadArgument(fmt::format("{} {} --hmac-key-file", tag, key_ ? "is no HMAC, and takes no" : "needs"));
  }
  if (key_) name.erase(0, name.find('-') + 1);
  if (name.starts_with("sha2-")) name.replace(0, name.find('-') + 1, "sha");
  if (name.starts_with("keccak-")) name.erase(name.find('-'), 1);
  last_tagged_ = named(name);
  last_tag_ = tag;
  return *last_tagged_;
}

HashFunction HashFunctions::named(std::string_view name) const {
  const HashFunction plain = HashFunction::parse(name);
  if (!key_) return plain;
  if (plain.name().starts_with("blake3"))
    throw BadArgument("blake3 has no HMAC; --hmac-key-file is for SHA-2 and SHA-3");
  return plain.with_key(*key_);
}

}  // namespace portakern::tools
