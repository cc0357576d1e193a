#include <algorithm>

#include <fmt/format.h>

#include "lib/hash/state.hpp"

namespace portakern {

using namespace detail;

HashState::HashState(const HashFunction& function) : function_(function) {
  const core::HashSetup& setup = function.plan().setup;
  std::ranges::copy(setup.initial, words_.begin());
  pending_.resize(setup.lead_bytes);
}

void HashState::update(std::span<const std::uint8_t> bytes) {
  const HashPlan& plan = function_.plan();
  const std::size_t block_bytes = plan.setup.block_bytes;
  const auto take_whole_blocks = [&](std::span<const std::uint8_t> from) {
    const std::size_t whole = from.size() - from.size() % block_bytes;
    plan.kind->compress(plan.setup, words_, from.first(whole));
    hashed_ += whole;
    return from.subspan(whole);
  };
  if (!pending_.empty()) {
    const auto filling = bytes.first(std::min(block_bytes - pending_.size(), bytes.size()));
    pending_.insert(pending_.end(), filling.begin(), filling.end());
    if (!take_whole_blocks(pending_).empty()) return;
    bytes = bytes.subspan(filling.size());
  }
  const auto rest = take_whole_blocks(bytes);
  pending_.assign(rest.begin(), rest.end());
}

std::vector<std::uint32_t> HashState::closing_words(std::span<const std::uint8_t> rest, unsigned spare_bits) const {
  std::vector<std::uint8_t> tail = pending_;
  tail.insert(tail.end(), rest.begin(), rest.end());
  const HashPlan& plan = function_.plan();
  return plan.kind->pad(plan.setup, tail, hashed_, 8 * (hashed_ + tail.size()) - spare_bits);
}

std::vector<std::uint8_t> HashState::digest(std::span<const std::uint8_t> rest, unsigned spare_bits) const {
  const HashPlan& plan = function_.plan();
  HashWords words = words_;
  plan.kind->finish(plan.setup, words, closing_words(rest, spare_bits));
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(words.data());
  return {bytes, bytes + plan.setup.digest_bytes};
}

Hasher::Hasher(const HashFunction& function) : state_(std::make_unique<HashState>(function)) {}
Hasher::Hasher(const Hasher& other) : state_(std::make_unique<HashState>(*other.state_)) {}
Hasher::~Hasher() = default;

Hasher& Hasher::operator=(const Hasher& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

Hasher& Hasher::update(std::span<const std::uint8_t> bytes) {
  state_->update(bytes);
  return *this;
}

Hasher& Hasher::update(std::string_view text) {
  return update({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

Hasher& Hasher::update(const Device& device, const View<const std::uint8_t>& bytes) {
  constexpr std::size_t piece_size = std::size_t{2} << 20;
  const auto staging = device.allocate_pinned<std::uint8_t>(std::min(bytes.size(), piece_size));
  auto advanced = std::make_unique<HashState>(*state_);  // So that a fault of the device changes nothing.
  for (std::size_t at = 0; at < bytes.size(); at += piece_size) {
    const auto piece = std::span(staging).first(std::min(piece_size, bytes.size() - at));
    device.copy(bytes.subview(at, piece.size()), piece);
    advanced->update(piece);
  }
  state_ = std::move(advanced);
  return *this;
}

std::vector<std::uint8_t> Hasher::finish() const { return state_->digest({}); }

std::vector<std::uint8_t> Hasher::finish(std::uint8_t last_byte, unsigned bits) const {
  if (bits > 7) throw BadArgument(fmt::format("a last byte of {} bits was given; it can have 0 to 7", bits));
  return state_->digest({&last_byte, 1}, 8 - bits);
}

}  // namespace portakern
