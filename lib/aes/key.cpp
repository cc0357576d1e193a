#include "lib/aes/key.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>

#include <fmt/format.h>

#include "cl/prelude/x86.hpp"
#include "host/arithmetic.hpp"
#include "host/runtime.hpp"
#include "host/wipe.hpp"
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

Wiped<core::Quad> powers_of(const AesKey& key) {
  constexpr std::size_t values = std::size_t{1} << GHASH_DIGIT_BITS;
  Wiped<core::Quad> powers(GHASH_DIGITS * values);
  for (std::size_t digit = 0; digit < powers.size(); digit += values) {
    powers[digit + 1] = digit == 0 ? core::reverse_each_word(key.encrypt_block({}))
                                   : core::ghash_multiply(powers[digit - 1], powers[digit - values + 1]);
    for (std::size_t i = digit + 2; i < digit + values; ++i)
      powers[i] = core::ghash_multiply(powers[i - 1], powers[digit + 1]);
  }
  return powers;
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

struct AesKey::Secrets {
  Wiped<core::AesSchedule> on_host{keyless_schedules().begin(), keyless_schedules().end()};
  View<const std::uint32_t> schedules;
  std::mutex mutex;
  View<const std::uint8_t> hash_powers;
};

AesKey::AesKey(const Device& device, AesCore core, std::span<const std::uint8_t> key)
    : device_(device),
      core_(core),
      rounds_(static_cast<std::uint32_t>(key.size() / 4 + 6)),
      secrets_(std::make_shared<Secrets>()) {
  core::AesSchedule& forward = secrets_->on_host.front();
  core::AesSchedule& inverse = secrets_->on_host.back();
  forward.rounds = inverse.rounds = rounds_;
  std::memcpy(forward.keys, key.data(), key.size());
  core::aes_expand_key(forward.keys, rounds_);
  core::aes_invert_keys(forward.keys, rounds_, inverse.keys);
  secrets_->schedules =
      device.runtime().send<core::AesSchedule>(secrets_->on_host, Content::secret).as<std::uint32_t>();
  device.finish();  // Then the staging is wiped, and any queue may read the key.
}

AesKey::AesKey(const AesKey& key, const Device& device) : AesKey(key) {
  if (!device.runtime().shares_with(device_.runtime())) {
    throw BadArgument("the key is of a Device that shares no context with this one; use one from its new_queue()");
  }
  device_ = device;
}

View<const std::uint32_t> AesKey::schedule(Direction direction) const {
  return secrets_->schedules.subview(direction == Direction::encrypt ? 0 : sizeof(core::AesSchedule) / 4);
}

core::Quad AesKey::encrypt_block(const core::Quad& block) const {
  return core::aes_block_serially(secrets_->on_host.front().keys, rounds_, block, false);
}

core::Quad AesKey::encrypt_chain(const core::Quad& link, std::span<const std::uint8_t> in,
                                 std::span<std::uint8_t> out) const {
  static const core::AesChain by_processor = core::find_aes_instructions();
  const core::AesChain chain = by_processor != nullptr ? by_processor : core::aes_chain;
  return chain(secrets_->on_host.front().keys, rounds_, link, in.data(), out.data(), in.size() / Aes::block_size);
}

View<const std::uint8_t> AesKey::hash_powers() const {
  const std::lock_guard lock(secrets_->mutex);
  if (secrets_->hash_powers.empty()) {
    const auto powers = device_.runtime().send<core::Quad>(powers_of(*this), Content::secret);
    device_.runtime().publish(powers.region());
    secrets_->hash_powers = powers.as<std::uint8_t>();
  }
  return secrets_->hash_powers;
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

}  // namespace detail

void Aes::check_key_size(std::size_t size) {
  if (size != 16 && size != 24 && size != 32)
    throw BadArgument(fmt::format("the key has {} bytes; AES takes 16, 24 or 32 (32, 48 or 64 hex digits)", size));
}

Aes::Aes(const Device& device, std::span<const std::uint8_t> key, Timing timing) {
  check_key_size(key.size());
  key_ = std::make_shared<detail::AesKey>(device, detail::aes_core_for(device, timing), key);
}

Aes Aes::on(const Device& device) const {
  Aes other = *this;
  other.key_ = std::make_shared<detail::AesKey>(*key_, device);
  return other;
}

const Device& Aes::device() const { return key_->device(); }

bool Aes::is_constant_time() const { return key_->core() == detail::AesCore::bitsliced; }

}  // namespace portakern
