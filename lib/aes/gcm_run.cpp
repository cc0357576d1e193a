#include "lib/aes/gcm_run.hpp"

#include <algorithm>

#include "host/arithmetic.hpp"
#include "host/runtime.hpp"
#include "kernels/aes.hpp"
#include "lib/scan/scan.hpp"

namespace portakern::detail {
namespace {

static_assert(sizeof(GcmMessage) == sizeof(core::GcmRecord) && max_gcm_size == GCM_MOST_BYTES);
static_assert(GcmStatus{core::gcm_wrong_tag} == GcmStatus::wrong_tag &&
              GcmStatus{core::gcm_bad_message} == GcmStatus::bad_message);

constexpr std::size_t team_size = GCM_WIDEST_TEAM;
constexpr double operations_per_product = 500;

std::uint32_t spread_for(const Program& program, std::size_t count) {
  return program.variant().group_size < team_size
             ? 1
             : static_cast<std::uint32_t>(std::max<std::size_t>(team_size / count, 1));
}

View<const GcmMessage> send_message(const Device& device, const GcmMessage& message) {
  return device.runtime().send(std::span(&message, 1));
}

// OpenSSL's answer, for a text of two rows, whose first bytes are the IV and the associated data too.
bool gcm_gives_known_answer(const Program& program, AesCore core) {
  const Device& device = program.device();
  const AesKey key(device, core, counting_bytes(16));
  const auto text = device.upload(counting_bytes(520));
  const auto tag = device.allocate<std::uint32_t>(4);
  GcmRun run(program, key, Direction::encrypt, {device.allocate<std::uint8_t>(1)});
  run.start(send_message(device, {.aad_size = 5}), {.ivs = text, .aad = text}, 0);
  run.continue_with(0, text, text);
  run.crypt();
  run.hash_text();
  run.end_with(text.size(), 5, {.tags = tag.as<std::uint8_t>()});
  run.finish();
  return device.download(tag) == std::vector<std::uint32_t>{0x61692cc5, 0xff762f05, 0x43e33b54, 0xb684f4b8};
}

}  // namespace

Recipe aes_gcm_recipe(AesCore core) { return aes_recipe("gcm", "cl/aes/gcm_text.cl", core, gcm_gives_known_answer); }

GcmRun::GcmRun(const AesKey& key, Direction direction, const GcmReport& report, std::uint32_t short_limit)
    : GcmRun(key.program(aes_gcm_recipe), key, direction, report, short_limit) {}

GcmRun::GcmRun(const Program& program, const AesKey& key, Direction direction, const GcmReport& report,
               std::uint32_t short_limit)
    : program_(program), key_(key), powers_(key.hash_powers()), statuses_(report.statuses), verdict_(report.verdict) {
  report.describe(plan_);
  plan_.encrypts = direction == Direction::encrypt ? 1 : 0;
  plan_.spread = spread_for(program, plan_.count);
  plan_.short_limit = short_limit;
  starts_ = key.device().allocate<std::uint64_t>(core::gcm_passes * plan_.count + 1);

  const std::size_t blocks_size = plan_.count * block_size;
  const View<std::uint8_t> state(
      key.device().runtime().allocate(blocks_size * (2 + core::gcm_crypt_text * plan_.spread), Content::secret));
  key.device().zero(state);
  counters_ = state.first(blocks_size);
  masks_ = state.subview(blocks_size, blocks_size);
  sums_ = state.subview(2 * blocks_size).as<std::uint32_t>();
}

void GcmRun::plan(const View<const GcmMessage>& messages, const GcmBytes& bytes) {
  records_ = messages.as<std::uint64_t>();
  bytes_ = bytes;
  bytes.describe(plan_);
  if (bytes.out.empty() && plan_.continues != 0) plan_.out_size = bytes.in.size();
  program_.launch(program_.grid_for(plan_.count, 100),
                  kernels::gcm_count_rows{.plan = plan_, .records = records_, .rows = starts_, .statuses = statuses_});
  running_sums(key_.device(), starts_);
}

void GcmRun::start(const View<const GcmMessage>& messages, const GcmBytes& bytes, std::size_t tag_size) {
  plan_.tag_size = static_cast<std::uint32_t>(tag_size);
  plan(messages, bytes);
  hash(core::gcm_hash_iv, offsetof(GcmMessage, iv), bytes.ivs, bytes.ivs.size());
  program_.launch(program_.grid_for(plan_.count, operations_per_product), kernels::gcm_start{.plan = plan_,
                                                                                             .powers = powers_,
                                                                                             .records = records_,
                                                                                             .starts = starts_,
                                                                                             .statuses = statuses_,
                                                                                             .ivs = bytes.ivs,
                                                                                             .sums = sums_,
                                                                                             .counters = counters_});
  launch_ecb(program_, key_, Direction::encrypt, counters_, masks_);
  hash(core::gcm_hash_aad, offsetof(GcmMessage, aad), bytes.aad, bytes.aad.size());
}

void GcmRun::continue_with(std::uint64_t position, const View<const std::uint8_t>& in, const View<std::uint8_t>& out) {
  plan_.continues = 1;
  plan_.position = position;
  plan(send_message(key_.device(), {.size = in.size(), .iv_size = 0}), {.in = in, .out = out});
  const std::uint64_t blocks = divide_up(position + in.size(), block_size) - divide_up(position, block_size);
  program_.launch({1, 6 * operations_per_product},
                  kernels::gcm_advance{.plan = plan_, .blocks = blocks, .powers = powers_, .sums = sums_});
}

void GcmRun::end_with(std::uint64_t size, std::uint64_t aad_size, const GcmBytes& tag) {
  plan_.position = size;
  plan_.tag_size = static_cast<std::uint32_t>(tag.tags_size());
  records_ = send_message(key_.device(), {.aad_size = aad_size}).as<std::uint64_t>();
  bytes_ = tag;
}

// Only the device knows the true work, but the shares are even whatever the count of groups.
Grid GcmRun::grid_for(std::size_t bytes) const {
  const std::size_t blocks =
      bytes / block_size + plan_.count * std::min<std::size_t>(program_.variant().group_size, team_size);
  Grid grid = key_.runs_for(divide_up(blocks, 2)).grid;
  grid.operations_per_group *= 2;
  return grid;
}

std::uint64_t GcmRun::teams_in(const Grid& grid) const {
  return grid.groups * divide_up(program_.variant().group_size, team_size);
}

void GcmRun::hash(std::uint32_t pass, std::size_t field, const View<const std::uint8_t>& bytes,
                  std::size_t most_bytes) const {
  if (bytes.empty()) return;
  const Grid grid = grid_for(most_bytes);
  program_.launch(grid, kernels::gcm_hash{.plan = plan_,
                                          .pass = pass,
                                          .field = static_cast<std::uint32_t>(field / 8),
                                          .teams = teams_in(grid),
                                          .powers = powers_,
                                          .records = records_,
                                          .starts = starts_,
                                          .bytes = bytes,
                                          .sums = sums_});
}

// Messages may share an input, but each has an output of its own.
void GcmRun::hash_text() const {
  if (plan_.encrypts != 0) return hash(core::gcm_hash_text, offsetof(GcmMessage, out), bytes_.out, plan_.out_size);
  hash(core::gcm_hash_text, offsetof(GcmMessage, in), bytes_.in, plan_.out_size);
}

void GcmRun::crypt() const {
  if (bytes_.out.empty()) return;
  const Grid grid = grid_for(bytes_.out.size());
  program_.launch(grid, kernels::gcm_crypt{.plan = plan_,
                                           .teams = teams_in(grid),
                                           .schedule = key_.schedule(Direction::encrypt),
                                           .records = records_,
                                           .starts = starts_,
                                           .counters = counters_,
                                           .statuses = statuses_,
                                           .in = bytes_.in,
                                           .out = bytes_.out});
}

void GcmRun::finish() const {
  program_.launch(program_.grid_for(plan_.count, operations_per_product),
                  kernels::gcm_finish{.plan = plan_,
                                      .powers = powers_,
                                      .records = records_,
                                      .starts = starts_,
                                      .sums = sums_,
                                      .masks = masks_,
                                      .given_tags = bytes_.given_tags,
                                      .tags = bytes_.tags,
                                      .statuses = statuses_,
                                      .verdict = verdict_});
}

void GcmRun::complete() const {
  if (plan_.encrypts != 0) crypt();
  hash_text();
  finish();
  if (plan_.encrypts == 0) crypt();
}

}  // namespace portakern::detail
