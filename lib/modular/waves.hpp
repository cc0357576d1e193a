#pragma once

#include <array>

#include <portakern/modular.hpp>

namespace portakern::detail {

enum class ModularOperation { powmod, mulmod };

/// The first operand, the second, and the moduli.
using ModularOperands = std::array<Numbers, 3>;

/// The width that the kernels work in, for numbers of this one.
std::size_t padded_width(std::size_t width);

/// Queues a batch that has been checked, in as many waves of items as the memory asks for.
void queue_modular(const Device& device, ModularOperation operation, const ModularOperands& operands,
                   const View<std::uint32_t>& results, const Verdict& verdict);

}  // namespace portakern::detail
