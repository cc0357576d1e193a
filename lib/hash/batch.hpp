#pragma once

#include <string>
#include <string_view>

#include <portakern/hash.hpp>

#include "lib/hash/plan.hpp"

namespace portakern::detail {

/// The two halves of a hash's batch Recipe.
std::string batch_source(const Variant& variant, const char* hash);
bool hashes_known_batch(const Program& program, const HashFunction& function);

/// The size of the longest message that one launch takes whole. Any longer one is called long.
std::size_t longest_short_message(const Device& device, const HashPlan& plan);

core::HashLayout layout_of(const MessageShape& shape, std::size_t size, bool has_bit_lengths, std::uint64_t base = 0);
[[noreturn]] void refuse_message(const core::HashLayout& layout, std::size_t index);
void check_digests_size(const HashFunction& function, std::size_t count, std::size_t size);

/// hash(), for an output that overlaps nothing.
Verdict hash_batch(const Device& device, const HashFunction& function, const Messages::Parts& messages,
                   const View<std::uint8_t>& digests);

}  // namespace portakern::detail
