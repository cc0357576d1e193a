#include "lib/aes/gcm_run.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/region.hpp"
#include "host/runtime.hpp"
#include "kernels/aes.hpp"
#include "lib/scan/scan.hpp"

namespace portakern::detail {
namespace {

static_assert(sizeof(GcmMessage) == sizeof(core::GcmRecord) && max_gcm_size == GCM_MOST_BYTES);
static_assert(GcmStatus{core::gcm_wrong_tag} == GcmStatus::wrong_tag &&
              GcmStatus{core::gcm_bad_message} == GcmStatus::bad_message);

constexpr std::size_t block_size = Aes::block_size;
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
bool gives_known_answer(const Program& program, AesCore core) {
  const Device& device = program.device();
  const AesKey key(device, core, counting_bytes(16));
  const auto text = device.upload(counting_bytes(520));
  const auto tag = device.allocate<std::uint32_t>(4);
  GcmRun run(program, key, 1);
  run.start(send_message(device, {.aad_size = 5}), {.ivs = text, .aad = text}, 0);
  run.continue_with(0, text, text);
  run.crypt();
  run.hash_text(Direction::encrypt);
  run.end_with(text.size(), 5, {.tags = tag.as<std::uint8_t>()});
  static_cast<void>(run.finish(Direction::encrypt));
  return device.download(tag) == std::vector<std::uint32_t>{0x61692cc5, 0xff762f05, 0x43e33b54, 0xb684f4b8};
}

}  // namespace

Recipe aes_gcm_recipe(AesCore core) { return aes_recipe("gcm", "cl/aes/gcm_text.cl", core, gives_known_answer); }

GcmRun::GcmRun(const AesKey& key, std::size_t count) : GcmRun(key.program(aes_gcm_recipe), key, count) {}

GcmRun::GcmRun(const Program& program, const AesKey& key, std::size_t count)
    : program_(program),
      key_(key),
      starts_(key.device().allocate<std::uint64_t>(core::gcm_passes * count + 1)),
      statuses_(key.device().allocate<std::uint8_t>(count)),
      state_(key.device(), count * block_size * (2 + spread_for(program, count))),
      counters_(state_.bytes().first(count * block_size)),
      masks_(state_.bytes().subview(count * block_size, count * block_size)),
      sums_(state_.bytes().subview(2 * count * block_size).as<std::uint32_t>()) {
  plan_.count = count;
  plan_.spread = spread_for(program, count);
  key.device().zero(state_.bytes());
  powers_ = key.hash_powers([&](const View<std::uint8_t>& powers) {
    const auto hash_key = masks_.first(block_size);  // Zeros so far.
    ecb(key, Direction::encrypt, hash_key, hash_key);
    program.launch(program.grid_for(GHASH_DIGITS, 200 * operations_per_product),
                   kernels::gcm_make_powers{.key = hash_key, .powers = powers});
  });
}

void GcmRun::plan(const View<const GcmMessage>& messages, const GcmBytes& bytes) {
  records_ = messages.as<std::uint64_t>();
  bytes_ = bytes;
  plan_.in_size = bytes.in.size();
  plan_.out_size = bytes.out.empty() && plan_.continues != 0 ? bytes.in.size() : bytes.out.size();
  plan_.ivs_size = bytes.ivs.size();
  plan_.aad_size = bytes.aad.size();
  plan_.tags_size = bytes.given_tags.size() + bytes.tags.size();
  const auto distance = distance_between(bytes.in.region(), bytes.out.region());
  plan_.one_memory = distance ? 1 : 0;
  plan_.out_minus_in = distance.value_or(0);
  program_.launch(program_.grid_for(plan_.count, 100),
                  kernels::gcm_count_rows{.plan = plan_, .records = records_, .rows = starts_, .statuses = statuses_});
  running_sums(key_.device(), starts_);
}

void GcmRun::start(const View<const GcmMessage>& messages, const GcmBytes& bytes, std::size_t tag_size) {
  plan_.tag_size = static_cast<std::uint32_t>(tag_size);
  plan(messages, bytes);
  hash(core::gcm_hash_iv, offsetof(GcmMessage, iv), bytes.ivs);
  program_.launch(program_.grid_for(plan_.count, operations_per_product), kernels::gcm_start{.plan = plan_,
                                                                                             .powers = powers_,
                                                                                             .records = records_,
                                                                                             .statuses = statuses_,
                                                                                             .ivs = bytes.ivs,
                                                                                             .sums = sums_,
                                                                                             .counters = counters_});
  ecb(key_, Direction::encrypt, counters_, masks_);
  hash(core::gcm_hash_aad, offsetof(GcmMessage, aad), bytes.aad);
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
  plan_.tag_size = static_cast<std::uint32_t>(tag.given_tags.size() + tag.tags.size());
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

void GcmRun::hash(std::uint32_t pass, std::size_t field, const View<const std::uint8_t>& bytes) const {
  if (bytes.empty()) return;
  const Grid grid = grid_for(bytes.size());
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

void GcmRun::hash_text(Direction direction) const {
  if (direction == Direction::encrypt) return hash(core::gcm_hash_text, offsetof(GcmMessage, out), bytes_.out);
  hash(core::gcm_hash_text, offsetof(GcmMessage, in), bytes_.in);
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

Verdict GcmRun::finish(Direction direction) const {
  Verdict verdict(key_.device(), [device = key_.device(), statuses = statuses()](std::size_t message) {
    refuse_gcm_message(device.download(statuses.subview(message, 1)).at(0), message, statuses.size());
  });
  program_.launch(program_.grid_for(plan_.count, operations_per_product),
                  kernels::gcm_finish{.plan = plan_,
                                      .verifies = direction == Direction::decrypt,
                                      .powers = powers_,
                                      .records = records_,
                                      .sums = sums_,
                                      .masks = masks_,
                                      .given_tags = bytes_.given_tags,
                                      .tags = bytes_.tags,
                                      .statuses = statuses_,
                                      .verdict = verdict.word()});
  return verdict;
}

Verdict GcmRun::complete(Direction direction) const {
  if (direction == Direction::encrypt) crypt();
  hash_text(direction);
  Verdict verdict = finish(direction);
  if (direction == Direction::decrypt) crypt();
  return verdict;
}

void check_gcm_iv(std::span<const std::uint8_t> iv) {
  if (iv.empty()) throw BadArgument("the IV is empty; GCM takes one byte or more, best 12 (24 hex digits)");
}

void check_gcm_tag_size(std::size_t size) {
  if (size < 12 || size > 16) throw BadArgument(fmt::format("the tag has {} bytes; GCM takes 12 to 16", size));
}

void check_gcm_size(std::uint64_t size) {
  if (size > max_gcm_size) {
    throw LimitExceeded(
        fmt::format("the message reaches {} bytes, but GCM allows {} under one IV; split it", size, max_gcm_size));
  }
}

void check_gcm_counts(std::size_t messages, std::size_t statuses) {
  if (messages > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitExceeded(fmt::format("the batch has {} messages; give fewer than 2^32 at a time", messages));
  }
  if (statuses != 0 && statuses != messages) {
    throw BadArgument(
        fmt::format("there are {} statuses for {} messages; give one for each, or none", statuses, messages));
  }
}

void refuse_gcm_message(GcmStatus status, std::size_t message, std::size_t count) {
  if (status == GcmStatus::bad_message) {
    throw BadArgument(
        fmt::format("message {} has a part outside its bytes, an empty IV, too long a text, or an output that overlaps "
                    "its input in part",
                    message));
  }
  throw AuthenticationFailed(
      fmt::format("wrong tag{}: the key, the IV or the associated data is wrong, or the ciphertext is damaged or cut",
                  count > 1 ? fmt::format(" in message {}", message) : ""));
}

}  // namespace portakern::detail
