#include <portakern/hash_function.hpp>

#include <bit>
#include <charconv>

#include <fmt/format.h>

#include "lib/blake3/forest.hpp"
#include "lib/blake3/host.hpp"
#include "lib/blake3/lanes.hpp"

namespace portakern::core {
#include "cl/blake3/core.cl"
}

#define HASH "cl/blake3/hash.cl"
#include "lib/hash/host_engine.hpp"

namespace portakern {

using namespace detail;
using core::HashText;

namespace {

constexpr double operations_per_block = 600;
constexpr std::size_t default_digest_size = 32;
constexpr std::size_t chunk_bytes = core::blake3_chunk_bytes;

// Writes the path of cl/blake3/hash.cl.
class PathWriter {
 public:
  // `after` has the chunks from `first_after` on.
  PathWriter(const HashPlan& plan, const HashWords& state, std::uint64_t first_after,
             std::span<const std::uint8_t> after)
      : plan_(plan), state_(state), first_after_(first_after), after_(after) {}

  // From the chunks `low` and `high`, which are one or neighbours, to the node of `count` chunks from `first`.
  void climb(std::uint64_t low, std::uint64_t high, std::uint64_t first, std::uint64_t count) {
    if (count == 1) return;
    const std::uint64_t left = std::bit_floor(count - 1);
    const std::uint64_t middle = first + left;
    if (high < middle) {
      climb(low, high, first, left);
      const auto rest = after_.subspan((middle - first_after_) * chunk_bytes);
      add(HashText::blake3_join_right_sibling,
          blake3_node_of(plan_, middle, rest.first(std::min<std::size_t>(rest.size(), (count - left) * chunk_bytes))));
    } else if (low >= middle) {
      climb(low, high, middle, count - left);
      add(HashText::blake3_join_left_sibling, blake3_stacked_node(state_, first));
    } else {
      climb(high, high, middle, count - left);
      add(HashText::blake3_swap_values);
      climb(low, low, first, left);
      add(HashText::blake3_join_values);
    }
  }

  HashWords words;

 private:
  void add(std::uint32_t step, std::span<const std::uint32_t> sibling = {}) {
    words.push_back(step);
    words.insert(words.end(), sibling.begin(), sibling.end());
    words.resize(round_up(words.size(), HashText::blake3_step_words));
  }

  const HashPlan& plan_;
  const HashWords& state_;
  std::uint64_t first_after_;
  std::span<const std::uint8_t> after_;
};

HashPlan fix_constant_chunks(const HashPlan& plan, const HashState& start, std::vector<std::uint8_t>& rest,
                             std::size_t varying) {
  const std::uint64_t before = start.bits_with(0) / 8;
  const std::uint64_t high = (before + varying - 1) / chunk_bytes;
  const std::size_t kept = std::min<std::size_t>(rest.size(), (high + 1) * chunk_bytes - before);
  PathWriter path(plan, start.words(), high + 1, std::span(rest).subspan(kept));
  path.climb(start.blocks() / core::blake3_chunk_blocks, high, 0, divide_up(before + rest.size(), chunk_bytes));
  rest.resize(kept);

  HashPlan fixed = plan;
  const auto steps = static_cast<std::uint32_t>(path.words.size() / HashText::blake3_step_words);
  fixed.parameters.word[HashText::blake3_path_steps] = steps;
  fixed.finish_operations += steps * operations_per_block;
  fixed.words.resize(8);
  fixed.words.insert(fixed.words.end(), path.words.begin(), path.words.end());
  return fixed;
}

constexpr HostEngine engine = [] {
  HostEngine whole = core::host_engine;
  whole.start = start_blake3;
  whole.compress = compress_blake3;
  whole.finish = finish_blake3;
  return whole;
}();

constexpr TreeEngine tree{.chunk_bytes = chunk_bytes,
                          .node_bytes = core::blake3_node_bytes,
                          .short_digest_bytes = 4 * HashText::hash_digest_words,
                          .recipe = blake3_tree_recipe,
                          .hash = hash_blake3_forest,
                          .node_on_host = blake3_node_by_lanes,
                          .add_subtree = add_blake3_subtree,
                          .fix_constant_chunks = fix_constant_chunks};

std::optional<HashFunction> parse(std::string_view name) {
  if (name == "blake3") return HashFunction::blake3();
  constexpr std::string_view start = "blake3-";
  if (!name.starts_with(start)) return std::nullopt;
  const char* const end = name.data() + name.size();
  std::uint32_t bits = 0;
  const auto read = std::from_chars(name.data() + start.size(), end, bits);
  if (read.ptr != end || read.ec == std::errc::invalid_argument) return std::nullopt;
  if (read.ec != std::errc()) throw LimitExceeded(fmt::format("'{}' asks for 2^32 bits or more; give fewer", name));
  if (bits % 8 != 0) throw BadArgument(fmt::format("a digest of {} bits was asked for; give a multiple of 8", bits));
  return HashFunction::blake3(bits / 8);
}

std::optional<HashFunction> with_key(const HashPlan& plan, std::span<const std::uint8_t> key) {
  return HashFunction::blake3_keyed(key, plan.digest_bytes);
}

HashFunction sample() { return HashFunction::blake3_derive_key("", 40); }

}  // namespace

namespace detail {

extern const HashKind blake3_kind{.name = "blake3",
                                  .file = [] { return SourceFile(HASH); },
                                  .on_host = engine,
                                  .parse = parse,
                                  .spellings = "blake3, blake3-BITS",
                                  .sample = sample,
                                  .with_key = with_key,
                                  .takes_bits = false,
                                  .has_short_kernel = true,
                                  .tree = &tree};

std::uint32_t blake3_mode_of(const HashPlan& plan) { return plan.parameters.word[HashText::blake3_mode]; }

}  // namespace detail

namespace {

HashPlan plan_for(std::string name, std::size_t digest_size, std::uint32_t mode,
                  std::span<const std::uint8_t> key = {}) {
  if (digest_size == 0) throw BadArgument("a digest of 0 bytes was asked for; BLAKE3 gives 1 or more");
  if (digest_size != default_digest_size) name += fmt::format("-{}", bytes_of(digest_size, 8));
  HashPlan plan{std::move(name), &blake3_kind, digest_size, operations_per_block};
  plan.parameters.word[HashText::blake3_mode] = mode;
  plan.words.resize(key.size() / 4);
  std::ranges::copy(key, reinterpret_cast<std::uint8_t*>(plan.words.data()));
  plan.has_key = !key.empty();
  return plan;
}

}  // namespace

HashFunction HashFunction::blake3(std::size_t digest_size) { return HashFunction(plan_for("blake3", digest_size, 0)); }

HashFunction HashFunction::blake3_keyed(std::span<const std::uint8_t> key, std::size_t digest_size) {
  if (key.size() != 32) throw BadArgument(fmt::format("the key has {} bytes, and BLAKE3's has 32", key.size()));
  return HashFunction(plan_for("keyed-blake3", digest_size, core::blake3_keyed_hash, key));
}

HashFunction HashFunction::blake3_derive_key(std::string_view context, std::size_t digest_size) {
  const HashFunction of_context(plan_for("", default_digest_size, core::blake3_derive_key_context));
  return HashFunction(plan_for("derive-key-blake3", digest_size, core::blake3_derive_key_material,
                               Hasher(of_context).update(context).finish()));
}

}  // namespace portakern
