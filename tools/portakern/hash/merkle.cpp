#include <algorithm>

#include <fmt/format.h>

#include <portakern/merkle.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/lines.hpp"
#include "tools/common/output.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/commands.hpp"
#include "tools/portakern/hash/line_hasher.hpp"

namespace portakern::tools {
namespace {

void add_listed_hashes(Input& input, std::size_t node_size, bool reversed, ProgressLine& progress, MerkleHasher& tree) {
  LineReader reader(input);
  while (const auto line = reader.read_line()) {
    if (trimmed(*line).empty()) continue;
    const auto parse = [&] { return parse_hex(*line, node_size); };
    auto leaf = naming([&] { return reader.where(); }, parse);
    if (reversed) std::reverse(leaf.begin(), leaf.end());
    tree.update(leaf);
    progress.show(static_cast<double>(reader.bytes_read()), static_cast<double>(input.size()));
  }
}

MerkleFunction function_of(const MerkleOptions& options) {
  if (std::ranges::count(std::array{options.bitcoin, options.rfc6962, options.plain}, true) != 1) {
    throw BadArgument("say which tree: --plain, --bitcoin or --rfc6962");
  }
  if (options.bitcoin) return MerkleScheme::bitcoin;
  return {options.plain ? MerkleScheme::plain : MerkleScheme::rfc6962, HashFunction::parse(options.algorithm)};
}

}  // namespace

int run_merkle(const MerkleOptions& options) {
  const MerkleFunction function = function_of(options);
  std::optional<std::uint64_t> proved_leaf;
  if (options.prove) proved_leaf = naming("--prove", [&] { return parse_count(*options.prove); });
  const Device device = open_chosen_device(options.device);
  Input input(options.file);
  ProgressLine progress(device, "B");
  MerkleHasher tree(device, function, proved_leaf);
  if (options.leaf_hashes) {
    add_listed_hashes(input, function.node_size(), options.bitcoin, progress, tree);
  } else {
    hash_lines(device, merkle_leaf_function(function), input, options.hex, progress,
               [&](std::span<const std::uint8_t> hashes) { tree.update(hashes); });
  }
  std::vector<std::uint8_t> nodes = naming(input.name(), [&] { return proved_leaf ? tree.proof() : tree.root(); });
  std::string text;
  for (std::size_t at = 0; at < nodes.size(); at += function.node_size()) {
    const auto node = std::span(nodes).subspan(at, function.node_size());
    if (options.bitcoin) std::ranges::reverse(node);
    text += to_hex(node) + '\n';
  }
  progress.clear();
  Output("-").write(text);
  return done;
}

}  // namespace portakern::tools
