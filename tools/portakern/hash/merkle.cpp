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

void add_listed_hashes(Input& input, bool reversed, ProgressLine& progress, MerkleHasher& tree) {
  LineReader reader(input);
  while (const auto line = reader.read_line()) {
    if (trimmed(*line).empty()) continue;
    const auto parse = [&] { return parse_hex(*line, sizeof(MerkleNode)); };
    auto leaf = naming([&] { return reader.where(); }, parse);
    if (reversed) std::reverse(leaf.begin(), leaf.end());
    tree.update(leaf);
    progress.show(static_cast<double>(reader.bytes_read()), static_cast<double>(input.size()));
  }
}

}  // namespace

int run_merkle(const MerkleOptions& options) {
  if (options.bitcoin == options.rfc6962) throw BadArgument("say which tree: --bitcoin or --rfc6962");
  const MerkleScheme scheme = options.bitcoin ? MerkleScheme::bitcoin : MerkleScheme::rfc6962;
  const Device device = open_chosen_device(options.device);
  Input input(options.file);
  ProgressLine progress(device, "B");
  MerkleHasher tree(device, scheme);
  if (options.leaf_hashes) {
    add_listed_hashes(input, options.bitcoin, progress, tree);
  } else {
    hash_lines(device, merkle_leaf_function(scheme), input, options.hex, progress,
               [&](std::span<const std::uint8_t> hashes) { tree.update(hashes); });
  }
  MerkleNode root = naming(input.name(), [&] { return tree.finish(); });
  if (options.bitcoin) std::reverse(root.begin(), root.end());
  progress.clear();
  Output("-").write(to_hex(root) + '\n');
  return done;
}

}  // namespace portakern::tools
