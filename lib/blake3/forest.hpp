#pragma once

#include "lib/hash/tree.hpp"

namespace portakern::detail {

/// BLAKE3's kernels, as TreeEngine wants them.
Recipe blake3_tree_recipe();
void hash_blake3_forest(const Device& device, const HashPlan& plan, const View<const std::uint32_t>& words,
                        const Forest& forest, const View<std::uint8_t>& digests);

std::uint32_t blake3_mode_of(const HashPlan& plan);

}  // namespace portakern::detail
