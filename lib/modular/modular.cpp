#include <portakern/modular.hpp>

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "lib/modular/waves.hpp"

namespace portakern {

using namespace detail;

namespace {

// A piece of a host batch has this many groups for each compute unit, so that the device is full.
constexpr std::size_t groups_per_unit = 8;

[[noreturn]] void refuse_zero_modulus(std::size_t item) {
  throw BadArgument(fmt::format("the modulus of item {} is zero; it must be 1 or more", item));
}

// Returns the count of items.
template <class Operand>
std::size_t check_sizes(ModularOperation operation, const std::array<Operand, 3>& operands, std::size_t result_limbs) {
  const bool is_power = operation == ModularOperation::powmod;
  const std::array names{is_power ? "bases" : "first factors", is_power ? "exponents" : "second factors", "moduli"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::size_t width = operands.at(i).width;
    if (width == 0) throw BadArgument(fmt::format("the {} have a width of 0; give their count of limbs", names.at(i)));
    if (width > max_modular_width) {
      throw LimitExceeded(fmt::format("the {} have a width of {} limbs; the limit is {}, and Integer takes wider ones",
                                      names.at(i), width, max_modular_width));
    }
  }
  const std::size_t count = result_limbs / operands[2].width;
  if (result_limbs % operands[2].width != 0) {
    throw BadArgument(fmt::format("the results' {} limbs are no whole numbers of the moduli's width, {}", result_limbs,
                                  operands[2].width));
  }
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitExceeded(fmt::format("the batch has {} items; give fewer than 2^32 at a time", count));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto& [limbs, width] = operands.at(i);
    if (limbs.size() == width || limbs.size() == count * width) continue;
    throw BadArgument(fmt::format("the {} have {} limbs; for {} results, give {} or, to share one number, {}",
                                  names.at(i), limbs.size(), count, count * width, width));
  }
  return count;
}

// In place, an item's result may replace its own operand, and no other item's.
template <class Operand>
bool lies_as_results_do(const Operand& operand, std::size_t width, std::size_t count) {
  return operand.width == width && operand.limbs.size() == count * width;
}

Verdict run(const Device& device, ModularOperation operation, ModularOperands operands,
            const View<std::uint32_t>& results) {
  const std::size_t count = check_sizes(operation, operands, results.size());
  for (Numbers& numbers : operands) {
    if (!check_overlap(numbers.limbs, results) || lies_as_results_do(numbers, operands[2].width, count)) continue;
    const auto apart = device.allocate<std::uint32_t>(numbers.limbs.size());
    device.copy(numbers.limbs, apart);
    numbers.limbs = apart;
  }
  Verdict verdict(device, refuse_zero_modulus);
  queue_modular(device, operation, operands, results, verdict);
  return verdict;
}

void run(const Device& device, ModularOperation operation, std::array<HostNumbers, 3> operands,
         std::span<std::uint32_t> results) {
  const std::size_t count = check_sizes(operation, operands, results.size());
  const std::size_t width = operands[2].width;
  for (std::size_t item = 0; item < std::min(count, operands[2].limbs.size() / width); ++item) {
    if (std::ranges::max(operands[2].limbs.subspan(item * width, width)) == 0) refuse_zero_modulus(item);
  }
  std::array<std::vector<std::uint32_t>, 3> copies;
  std::size_t item_bytes = 4 * width;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    auto& limbs = operands.at(i).limbs;
    item_bytes += 4 * operands.at(i).width;
    if (!check_overlap(limbs, results) || lies_as_results_do(operands.at(i), width, count)) continue;
    limbs = copies.at(i) = {limbs.begin(), limbs.end()};
  }

  const Runtime& runtime = device.runtime();
  Pipeline pipeline(device);
  const std::size_t full_device = groups_per_unit * device.info().compute_units * runtime.traits().variant.group_size;
  const std::size_t piece = std::max(pipeline.chunk_size(item_bytes) / item_bytes,
                                     std::min(full_device, runtime.memory_budget() / 16 / item_bytes));
  const Verdict unread(device, {});  // The host has checked the moduli.
  for (std::size_t first = 0; first < count; first += piece) {
    const auto part = [&](auto limbs, std::size_t own_width) {
      return limbs.size() == own_width ? limbs
                                       : limbs.subspan(first * own_width, std::min(piece, count - first) * own_width);
    };
    const auto input = [&](std::size_t i) { return std::as_bytes(part(operands.at(i).limbs, operands.at(i).width)); };
    pipeline.push(
        {input(0), input(1), input(2)}, std::as_writable_bytes(part(results, width)),
        [&](std::span<const View<const std::uint8_t>> in, const View<std::uint8_t>& out) {
          const auto numbers = [&](std::size_t i) { return Numbers{in[i].as<std::uint32_t>(), operands.at(i).width}; };
          queue_modular(device, operation, {numbers(0), numbers(1), numbers(2)}, out.as<std::uint32_t>(), unread);
        });
  }
  pipeline.finish();
}

}  // namespace

Verdict powmod(const Device& device, const Numbers& bases, const Numbers& exponents, const Numbers& moduli,
               const View<std::uint32_t>& results) {
  return run(device, ModularOperation::powmod, {bases, exponents, moduli}, results);
}

Verdict mulmod(const Device& device, const Numbers& a, const Numbers& b, const Numbers& moduli,
               const View<std::uint32_t>& results) {
  return run(device, ModularOperation::mulmod, {a, b, moduli}, results);
}

void powmod(const Device& device, const HostNumbers& bases, const HostNumbers& exponents, const HostNumbers& moduli,
            std::span<std::uint32_t> results) {
  run(device, ModularOperation::powmod, {bases, exponents, moduli}, results);
}

void mulmod(const Device& device, const HostNumbers& a, const HostNumbers& b, const HostNumbers& moduli,
            std::span<std::uint32_t> results) {
  run(device, ModularOperation::mulmod, {a, b, moduli}, results);
}

}  // namespace portakern
