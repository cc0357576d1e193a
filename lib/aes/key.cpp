#include "lib/aes/key.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/runtime.hpp"
#include "lib/source.hpp"

namespace portakern {
namespace detail {
namespace {

constexpr double operations_per_round = 60;

// A group's run repays opening its core, and is short enough that the last groups keep the device busy.
constexpr std::size_t most_group_blocks = 8192;
constexpr std::size_t fewest_group_blocks = 256;
constexpr std::size_t groups_per_unit = 6;

using Schedules = std::array<core::AesSchedule, 2>;

const Schedules& keyless_schedules() {
  static const Schedules schedules = [] {
    Schedules made{};
    for (std::uint32_t i = 0; i < 512; ++i) made.at(i / 256).table[i % 256] = core::aes_table_entry(i % 256, i >= 256);
    return made;
  }();
  return schedules;
}

}  // namespace

Recipe aes_recipe(std::string_view mode, const char* entry, AesCore core,
                  bool (*gives_known_answer)(const Program&, AesCore)) {
  const auto source = [entry, core](const Variant& variant) {
    if (core == AesCore::table) {
      return program_text(variant, entry,
                          {{"AES_CORE", SourceFile("cl/aes/table.cl")},
                           {"GHASH_STEP", SourceFile("cl/aes/ghash_table.cl")},
                           one_lane()});
    }
    return program_text(
        variant, entry,
        {{"AES_CORE", SourceFile("cl/aes/bitsliced.cl")}, {"GHASH_STEP", SourceFile("cl/aes/ghash_product.cl")}});
  };
  return {fmt::format("{}-{}", mode, core == AesCore::table ? "table" : "bitsliced"), source,
          [gives_known_answer, core](const Program& program) { return gives_known_answer(program, core); }};
}

AesKey::AesKey(const Device& device, AesCore core, std::span<const std::uint8_t> key)
    : device_(device),
      core_(core),
      rounds_(static_cast<std::uint32_t>(key.size() / 4 + 6)),
      schedules_(device, sizeof(Schedules)) {
  std::memcpy(forward_.words.data(), key.data(), key.size());
  core::aes_expand_key(forward_.words.data(), rounds_);
  upload_schedules();
}

// From pinned memory of our own, so that no staging buffer keeps a copy.
void AesKey::upload_schedules() {
  const auto pinned = device_.allocate_pinned<core::AesSchedule>(2);
  const std::shared_ptr<void> wiper(nullptr, [&](void*) { wipe(std::as_writable_bytes(std::span(pinned))); });
  std::ranges::copy(keyless_schedules(), pinned.begin());
  pinned[0].rounds = pinned[1].rounds = rounds_;
  std::ranges::copy(forward_.words, std::begin(pinned[0].keys));
  core::aes_invert_keys(forward_.words.data(), rounds_, pinned[1].keys);
  device_.copy(pinned, schedules_.bytes().as<core::AesSchedule>());
}

View<const std::uint32_t> AesKey::schedule(Direction direction) const {
  return schedules_.words().subview(direction == Direction::encrypt ? 0 : sizeof(core::AesSchedule) / 4);
}

core::Quad AesKey::encrypt_block(const core::Quad& block) const {
  return core::aes_encrypt_serially(forward_.words.data(), rounds_, block);
}

View<const std::uint8_t> AesKey::hash_powers(const std::function<void(const View<std::uint8_t>&)>& fill) const {
  const std::lock_guard lock(mutex_);
  if (!hash_powers_) {
    auto powers = std::make_unique<Secret>(device_, Aes::block_size * GHASH_DIGITS << GHASH_DIGIT_BITS);
    fill(powers->bytes());
    hash_powers_ = std::move(powers);
  }
  return hash_powers_->bytes();
}

std::size_t AesKey::item_blocks() const {
  return core_ == AesCore::table ? 1 : AES_SLICED_BLOCKS * std::size_t{device_.runtime().traits().variant.word_lanes};
}

AesKey::Runs AesKey::runs_for(std::uint64_t blocks) const {
  const Variant& variant = device_.runtime().traits().variant;
  const std::size_t unit = std::max(fewest_group_blocks, item_blocks() * variant.group_size);
  const std::size_t share = divide_up(blocks, groups_per_unit * std::max(1U, device_.info().compute_units));
  const std::size_t group_blocks = std::clamp(round_up(share, unit), unit, most_group_blocks);
  return {{divide_up(blocks, group_blocks), operations_per_round * rounds_ * static_cast<double>(group_blocks)},
          static_cast<std::uint32_t>(group_blocks)};
}

core::Quad block_of_iv(std::span<const std::uint8_t> iv) {
  if (iv.size() != Aes::block_size) {
    throw BadArgument(fmt::format("the IV has {} bytes; CBC and CTR take 16 (32 hex digits)", iv.size()));
  }
  core::Quad block{};
  std::memcpy(&block, iv.data(), iv.size());
  return block;
}

std::vector<std::uint8_t> counting_bytes(std::size_t count) {
  std::vector<std::uint8_t> bytes(count);
  std::iota(bytes.begin(), bytes.end(), std::uint8_t{0});
  return bytes;
}

}  // namespace detail

Aes::Aes(const Device& device, std::span<const std::uint8_t> key, Timing timing) {
  using detail::AesCore;
  if (key.size() != 16 && key.size() != 24 && key.size() != 32) {
    throw BadArgument(
        fmt::format("the key has {} bytes; AES takes 16, 24 or 32 (32, 48 or 64 hex digits)", key.size()));
  }
  const bool table = timing == Timing::fastest && device.runtime().traits().variant.has(detail::bank_per_lane);
  key_ = std::make_shared<detail::AesKey>(device, table ? AesCore::table : AesCore::bitsliced, key);
}

const Device& Aes::device() const { return key_->device(); }

bool Aes::is_constant_time() const { return key_->core() == detail::AesCore::bitsliced; }

}  // namespace portakern
