#include <algorithm>

#include <fmt/format.h>

#include <portakern/watch.hpp>

#include "host/staging.hpp"
#include "lib/hash/chain.hpp"
#include "lib/hash/reading.hpp"
#include "lib/hash/state.hpp"
#include "lib/hash/tree.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr std::size_t piece_size = std::size_t{1} << 20;

// All or nothing: it works on a copy, so that a fault or a Watch's exception changes nothing.
template <class Update>
void update_whole(std::unique_ptr<HashState>& state, const Update& update) {
  auto advanced = std::make_unique<HashState>(*state);
  update(*advanced);
  state = std::move(advanced);
}

}  // namespace

HashState::HashState(const HashFunction& function) : function_(function), pending_(function.plan().lead_bytes) {
  function.plan().kind->on_host.start(function.plan(), words_);
}

void HashState::update(std::span<const std::uint8_t> bytes) {
  Watch::poll();
  for (; bytes.size() > piece_size; bytes = bytes.subspan(piece_size)) update(bytes.first(piece_size));
  const HashPlan& plan = function_.plan();
  const std::size_t block_bytes = plan.block_bytes();
  pending_.reserve(block_bytes);  // Nothing below throws.
  const auto take_blocks = [&](std::span<const std::uint8_t> blocks) {
    plan.kind->on_host.compress(plan, words_, blocks_, blocks);
    blocks_ += blocks.size() / block_bytes;
  };
  // Where padding adds nothing, a whole block may be the last until a byte follows it.
  const std::size_t held = plan.padding_bits() == 0 ? 1 : 0;
  if (!pending_.empty() && pending_.size() + bytes.size() >= block_bytes + held) {
    const auto filling = bytes.first(block_bytes - pending_.size());
    pending_.insert(pending_.end(), filling.begin(), filling.end());
    take_blocks(pending_);
    pending_.clear();
    bytes = bytes.subspan(filling.size());
  }
  const std::size_t whole = (bytes.size() - std::min(held, bytes.size())) / block_bytes * block_bytes;
  if (whole > 0) take_blocks(bytes.first(whole));
  pending_.insert(pending_.end(), bytes.begin() + static_cast<std::ptrdiff_t>(whole), bytes.end());
}

void HashState::add_subtree(unsigned height, std::span<const std::uint8_t> node) {
  const HashPlan& plan = function_.plan();
  plan.kind->on_host.compress(plan, words_, blocks_, pending_);
  blocks_ += pending_.size() / plan.block_bytes();
  pending_.clear();
  const std::size_t chunk_blocks = plan.kind->tree->chunk_bytes / plan.block_bytes();
  plan.kind->tree->add_subtree(plan, words_, blocks_ / chunk_blocks, height, node);
  blocks_ += chunk_blocks << height;
}

std::uint64_t HashState::bits_with(std::size_t rest) const {
  return 8 * (blocks_ * function_.plan().block_bytes() + pending_.size() + rest);
}

HashWords HashState::closing_words(std::span<const std::uint8_t> rest, unsigned spare_bits) const {
  Wiped<std::uint8_t> tail = pending_;
  tail.insert(tail.end(), rest.begin(), rest.end());
  const HashPlan& plan = function_.plan();
  return plan.kind->on_host.pad(plan, blocks_, tail, bits_with(rest.size()) - spare_bits);
}

std::vector<std::uint8_t> HashState::digest(std::span<const std::uint8_t> rest, unsigned spare_bits) const {
  const HashPlan& plan = function_.plan();
  const auto finish = [&](const HashPlan& as) {
    return plan.kind->on_host.finish(as, words_, blocks_, closing_words(rest, spare_bits),
                                     bits_with(rest.size()) - spare_bits);
  };
  if (!plan.has_later_stages) return finish(plan);
  std::vector<std::uint8_t> slot = finish(first_stage_of(plan));
  plan.kind->chain->on_host(slot);
  slot.resize(plan.digest_bytes);
  return slot;
}

Hasher::Hasher(const HashFunction& function) : state_(std::make_unique<HashState>(function)) {}
Hasher::Hasher(const Hasher& other) : state_(std::make_unique<HashState>(*other.state_)) {}
Hasher::~Hasher() = default;

Hasher& Hasher::operator=(const Hasher& other) {
  if (this != &other) state_ = std::make_unique<HashState>(*other.state_);
  return *this;
}

Hasher& Hasher::update(std::span<const std::uint8_t> bytes) {
  if (bytes.size() <= piece_size) {
    state_->update(bytes);
  } else if (state_->plan().kind->tree != nullptr) {
    update(bytes.size(), [&](std::uint64_t at, auto piece) { std::copy_n(&bytes[at], piece.size(), piece.data()); });
  } else {
    update_whole(state_, [&](HashState& state) { state.update(bytes); });
  }
  return *this;
}

Hasher& Hasher::update(std::string_view text) {
  return update({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

Hasher& Hasher::update(const Device& device, const View<const std::uint8_t>& bytes) {
  update_whole(state_, [&](HashState& state) {
    if (suits_tree_kernels(state.plan(), bytes.size())) return update_tree(state, device, bytes);
    read_in_pieces(device.runtime(), bytes.region(), piece_size, [&](std::span<const std::byte> piece) {
      state.update({reinterpret_cast<const std::uint8_t*>(piece.data()), piece.size()});
    });
  });
  return *this;
}

Hasher& Hasher::update(const Device& device, std::span<const std::uint8_t> bytes) {
  if (!suits_tree_kernels(state_->plan(), bytes.size())) return update(bytes);
  update_whole(state_, [&](HashState& state) {
    Pipeline pipeline(device);
    update_tree(state, device, pipeline, bytes);
    pipeline.finish();
  });
  return *this;
}

Hasher& Hasher::update(std::uint64_t size, const Reader& read) {
  update_whole(state_, [&](HashState& state) { update_by_reading(state, size, read); });
  return *this;
}

std::vector<std::uint8_t> Hasher::finish() const { return state_->digest({}); }

std::vector<std::uint8_t> Hasher::finish(std::uint8_t last_byte, unsigned bits) const {
  if (bits > 7) throw BadArgument(fmt::format("a last byte of {} bits was given; it can have 0 to 7", bits));
  if (bits != 0 && !state_->plan().kind->takes_bits) {
    throw BadArgument(fmt::format("a last byte of {} bits was given; {} takes whole bytes", bits, state_->plan().name));
  }
  return state_->digest({&last_byte, 1}, 8 - bits);
}

}  // namespace portakern
