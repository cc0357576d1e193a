#include "lib/aes/gcm_short.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "host/arithmetic.hpp"
#include "host/runtime.hpp"
#include "kernels/aes.hpp"

namespace portakern::detail {
namespace {

constexpr double operations_per_block = 1400;

// A lane spends about three blocks' work on the tag's mask and on its last product, so it should have many more. Half
// as many will do for a team that is still too narrow to read memory in long runs.
constexpr std::size_t best_lane_blocks = 22;
constexpr std::size_t long_run_team = 4;
// With a mean size past this, the fixed cost of GcmRun for a message is under a sixteenth of its work.
constexpr std::size_t longest_mean_blocks = 1024;
// GcmRun reads only aligned text while its cipher runs. On other text it is slower for as long as a team can grow.
constexpr std::size_t longest_packed_mean_blocks = 8192;
// A batch that does not fill the device is faster in one launch, unless its lanes have more than this.
constexpr std::size_t most_lane_blocks = 64;
// However small the mean, a lane takes this many.
constexpr std::size_t fewest_limit_blocks = 17;

std::size_t messages_per_item(const AesKey& key) { return divide_up(key.item_blocks(), AES_SLICED_BLOCKS); }

// OpenSSL's answer, for a text whose first bytes are the IV and the associated data too.
bool short_gcm_gives_known_answer(const Program& program, AesCore core) {
  const Device& device = program.device();
  const AesKey key(device, core, counting_bytes(16));
  const std::vector<std::uint8_t> plain = counting_bytes(70);
  const auto text = device.upload(plain);
  const auto aad = device.upload(counting_bytes(5));
  const auto tag = device.allocate<std::uint32_t>(4);
  const GcmReport report{device.allocate<std::uint8_t>(1)};
  ShortGcm(key, Direction::encrypt, 1, {plain.size()})
      .launch(program, {}, counting_bytes(12), {.aad = aad, .in = text, .out = text, .tags = tag.as<std::uint8_t>()},
              16, report);
  const auto messages = device.upload(std::array{GcmMessage{.size = plain.size(), .aad_size = aad.size()}});
  ShortGcm(key, Direction::decrypt, 1, {plain.size()})
      .launch(program, messages, {}, {device.upload(plain), aad, text, text, {}, tag.as<std::uint8_t>()}, 16, report);
  return device.download(tag) == std::vector<std::uint32_t>{0x1f1bb57e, 0x71067538, 0xc66d7b1a, 0x9ed70890} &&
         device.download(text) == plain;
}

}  // namespace

Recipe aes_short_gcm_recipe(AesCore core) {
  return aes_recipe("gcm-short", "cl/aes/gcm_short.cl", core, short_gcm_gives_known_answer);
}

ShortGcm::ShortGcm(const AesKey& key, Direction direction, std::size_t count, const GcmSizes& sizes) : key_(key) {
  const std::size_t group_size = key.device().runtime().traits().variant.group_size;
  const std::size_t busy_items = std::max(1U, key.device().info().compute_units) * group_size;
  const std::size_t items = divide_up(count, messages_per_item(key));
  const std::size_t mean = divide_up(sizes.mean, block_size);
  const std::size_t best_team = std::max(mean / best_lane_blocks, std::min(2 * mean / best_lane_blocks, long_run_team));
  std::size_t team = std::bit_floor(std::clamp<std::size_t>(best_team, 1, group_size));
  while (team < std::min(mean, group_size) && 2 * team * items <= busy_items) team *= 2;

  // Too few for the vector lanes of a CPU, or for the multiprocessors of a GPU.
  const bool is_few = count < messages_per_item(key) || items * team <= busy_items;
  const std::size_t longest_mean = sizes.are_packed && team > 1 ? longest_packed_mean_blocks : longest_mean_blocks;
  const bool pays = is_few ? mean <= most_lane_blocks * team : mean < longest_mean;
  plan_.encrypts = direction == Direction::encrypt ? 1 : 0;
  plan_.team_bits = static_cast<std::uint32_t>(std::countr_zero(team));
  plan_.short_limit =
      pays ? static_cast<std::uint32_t>(block_size * std::max(2 * mean, fewest_limit_blocks * team)) : 0;
}

void ShortGcm::run(const View<const GcmMessage>& messages, const GcmBytes& bytes, std::size_t tag_size,
                   const GcmReport& report) const {
  launch(key_.program(aes_short_gcm_recipe), messages, {}, bytes, tag_size, report);
}

void ShortGcm::run_single(std::span<const std::uint8_t> iv, const GcmBytes& bytes, const GcmReport& report) const {
  launch(key_.program(aes_short_gcm_recipe), {}, iv, bytes, bytes.tags_size(), report);
}

void ShortGcm::launch(const Program& program, const View<const GcmMessage>& messages, std::span<const std::uint8_t> iv,
                      const GcmBytes& bytes, std::size_t tag_size, const GcmReport& report) const {
  core::GcmPlan plan = plan_;
  bytes.describe(plan);
  report.describe(plan);
  plan.tag_size = static_cast<std::uint32_t>(tag_size);
  core::Quad only_iv{};
  std::ranges::copy(std::as_bytes(iv), std::as_writable_bytes(std::span(only_iv.word)).begin());
  const core::GcmRecord only{0, 0, bytes.in.size(), 0, iv.size(), 0, bytes.aad.size(), 0};

  const std::size_t items = divide_up(plan.count, messages_per_item(key_)) << plan.team_bits;
  const std::size_t lane_blocks = plan.short_limit / block_size >> plan.team_bits;
  program.launch(
      program.grid_for(items, operations_per_block * static_cast<double>(lane_blocks * messages_per_item(key_))),
      kernels::gcm_short{.plan = plan,
                         .is_single = !iv.empty(),
                         .only = only,
                         .only_iv = only_iv,
                         .schedule = key_.schedule(Direction::encrypt),
                         .powers = key_.hash_powers(),
                         .records = messages.as<std::uint64_t>(),
                         .ivs = bytes.ivs,
                         .aad = bytes.aad,
                         .in = bytes.in,
                         .out = bytes.out,
                         .given_tags = bytes.given_tags,
                         .tags = bytes.tags,
                         .statuses = report.statuses,
                         .verdict = report.verdict});
}

}  // namespace portakern::detail
