#include "lib/modular/calls.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "host/wipe.hpp"

namespace portakern::detail {
namespace {

// A piece of a host batch has this many groups' worth of items for each compute unit, so that the device is full.
constexpr std::size_t groups_per_unit = 8;

struct Sizes {
  std::size_t count = 0;
  std::size_t width = 0;  // Of a result.
};

template <class Operand, class Results, class Flags>
Sizes check_sizes(const ModularOperation& operation, const std::array<Operand, 3>& operands, const Results& results,
                  const Flags& flags) {
  const auto& names = operation.names;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!names.at(i).empty()) check_modular_width(names.at(i), operands.at(i).width);
  }
  const std::size_t width = names[2].empty() ? std::max(operands[0].width, operands[1].width) : operands[2].width;
  const std::size_t count = operation.is_test ? flags.size() : results.size() / width;
  if (results.size() % width != 0) {
    throw BadArgument(fmt::format("the results' {} limbs are no whole numbers of the {} width, {}", results.size(),
                                  names[2].empty() ? "wider operand's" : "moduli's", width));
  }
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitExceeded(fmt::format("the batch has {} items; give fewer than 2^32 at a time", count));
  }
  if (!flags.empty() && flags.size() != count) {
    throw BadArgument(fmt::format("`found` has {} places; for {} results, give as many or none", flags.size(), count));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto& [limbs, own_width] = operands.at(i);
    if (limbs.size() == own_width || limbs.size() == count * own_width) continue;
    throw BadArgument(fmt::format("the {} have {} limbs; for {} results, give {} or, to share one number, {}",
                                  names.at(i), limbs.size(), count, count * own_width, own_width));
  }
  check_apart("the flags", flags, {operands[0].limbs, operands[1].limbs, operands[2].limbs, results});
  return {count, operation.is_test ? 0 : width};
}

// In place, an item's result may replace its own operand, and no other item's.
template <class Operand, class Results>
bool needs_copy(const Operand& operand, const Results& results, Sizes sizes) {
  return check_overlap(operand.limbs, results) &&
         (operand.width != sizes.width || operand.limbs.size() != results.size());
}

template <class T>
std::span<T> part_of(std::span<T> values, std::size_t width, std::size_t first, std::size_t count) {
  return values.size() == width ? values : values.subspan(first * width, count * width);
}

std::span<const std::uint32_t> number_of(const HostNumbers& numbers, std::size_t item) {
  return part_of(numbers.limbs, numbers.width, item, 1);
}

bool is_zero(std::span<const std::uint32_t> limbs) {
  return std::ranges::all_of(limbs, [](std::uint32_t limb) { return limb == 0; });
}

// Gives the operation's one output, which is its results or, for a test, its flags.
void stream(const Device& device, const ModularOperation& operation, const std::array<HostNumbers, 3>& operands,
            Sizes sizes, std::span<std::byte> output) {
  const std::size_t output_bytes = output.size() / sizes.count;
  const std::size_t item_bytes = output_bytes + 4 * (operands[0].width + operands[1].width + operands[2].width);
  const Runtime& runtime = device.runtime();
  Pipeline pipeline(device);
  const std::size_t full_device = groups_per_unit * device.info().compute_units * runtime.traits().variant.group_size;
  const std::size_t piece = std::max(pipeline.chunk_size(item_bytes) / item_bytes,
                                     std::min(full_device, runtime.memory_budget() / 16 / item_bytes));
  for (std::size_t first = 0; first < sizes.count; first += piece) {
    const std::size_t count = std::min(piece, sizes.count - first);
    const auto input = [&](std::size_t i) {
      return std::as_bytes(part_of(operands.at(i).limbs, operands.at(i).width, first, count));
    };
    pipeline.push({input(0), input(1), input(2)}, part_of(output, output_bytes, first, count),
                  [&](std::span<const View<const std::uint8_t>> in, const View<std::uint8_t>& out) {
                    const auto numbers = [&](std::size_t i) {
                      return Numbers{in[i].as<std::uint32_t>(), operands.at(i).width};
                    };
                    ModularBatch batch{device, numbers(0), numbers(1), numbers(2), count};
                    operation.is_test ? void(batch.flags = out) : void(batch.results = out.as<std::uint32_t>());
                    operation.queue(batch);
                  });
  }
  pipeline.finish();
}

}  // namespace

void refuse_zero_modulus(std::size_t item) {
  throw BadArgument(fmt::format("the modulus of item {} is zero; it must be 1 or more", item));
}

void check_modular_width(std::string_view name, std::size_t width) {
  if (width == 0) throw BadArgument(fmt::format("the {} have a width of 0; give their count of limbs", name));
  if (width > max_modular_width) {
    throw LimitExceeded(fmt::format("the {} have a width of {} limbs; the limit is {}, and Integer takes wider ones",
                                    name, width, max_modular_width));
  }
}

void run_modular(const Device& device, const ModularOperation& operation, std::array<Numbers, 3> operands,
                 const View<std::uint32_t>& results, const View<std::uint8_t>& flags,
                 const View<std::uint32_t>& verdict) {
  const Sizes sizes = check_sizes(operation, operands, results, flags);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    auto& limbs = operands.at(i).limbs;
    // Exponents are read again after some results have been written.
    const bool is_read_late = operation.has_exponents && i == 1;
    if (is_read_late ? !check_overlap(limbs, results) : !needs_copy(operands.at(i), results, sizes)) continue;
    const View<std::uint32_t> apart(
        device.runtime().allocate(4 * limbs.size(), operation.is_secret ? Content::secret : Content::plain));
    device.copy(limbs, apart);
    limbs = apart;
  }
  if (sizes.count > 0)
    operation.queue({device, operands[0], operands[1], operands[2], sizes.count, results, flags, verdict});
}

void run_modular(const Device& device, const ModularOperation& operation, std::array<HostNumbers, 3> operands,
                 std::span<std::uint32_t> results, std::span<std::uint8_t> flags) {
  const Sizes sizes = check_sizes(operation, operands, results, flags);
  const HostNumbers& moduli = operands[2];
  if (!operation.is_test && moduli.width > 0) {
    for (std::size_t item = 0; item < std::min(sizes.count, moduli.limbs.size() / moduli.width); ++item) {
      if (is_zero(number_of(moduli, item))) refuse_zero_modulus(item);
    }
  }
  std::array<Wiped<std::uint32_t>, 3> copies;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    auto& limbs = operands.at(i).limbs;
    if (needs_copy(operands.at(i), results, sizes)) limbs = copies.at(i) = {limbs.begin(), limbs.end()};
  }
  if (sizes.count == 0) return;
  if (operation.is_test) return stream(device, operation, operands, sizes, std::as_writable_bytes(flags));

  // The pipeline has one output. But an inverse is zero only modulo 1, so the results tell the flags.
  for (std::size_t item = 0; item < flags.size(); ++item) {
    flags[item] = number_of(moduli, item)[0] == 1 && is_zero(number_of(moduli, item).subspan(1)) ? 1 : 0;
  }
  stream(device, operation, operands, sizes, std::as_writable_bytes(results));
  for (std::size_t item = 0; item < flags.size(); ++item) {
    if (!is_zero(number_of({results, sizes.width}, item))) flags[item] = 1;
  }
}

}  // namespace portakern::detail
