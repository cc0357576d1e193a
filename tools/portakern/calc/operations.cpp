#include "tools/portakern/calc/operations.hpp"

#include <fmt/format.h>

namespace portakern::tools {
namespace {

using Result = std::optional<Integer>;

// A count from 2^64 on gives a result that is far too large, or that only its parity decides.
std::uint64_t count_of(const Integer& number, std::string_view role) {
  if (number.sign() < 0) throw BadArgument(fmt::format("the {} is negative; it must be 0 or more", role));
  return number.bit_length() <= 64 ? static_cast<std::uint64_t>(number)
                                   : ~std::uint64_t{1} | static_cast<std::uint64_t>(number & 1);
}

Result modular_power(const Operands& x) {
  const Result base = x[1].sign() < 0 ? invert(x[0], x[2]) : x[0];
  return base ? Result(powmod(*base, abs(x[1]), x[2])) : std::nullopt;
}

Result modular_product(const Operands& x) {
  if (x[2].sign() <= 0)
    throw BadArgument(fmt::format("the modulus is {}; it must be 1 or more", x[2] ? "negative" : "zero"));
  return floor_divide(x[0] * x[1], x[2]).remainder;
}

void batch_powmod(const Device& device, const BatchWork& work) {
  powmod(device, work.operands[0], work.operands[1], work.operands[2], work.results);
}

void batch_mulmod(const Device& device, const BatchWork& work) {
  mulmod(device, work.operands[0], work.operands[1], work.operands[2], work.results);
}

void batch_invert(const Device& device, const BatchWork& work) {
  invert(device, work.operands[0], work.operands[1], work.results, work.found);
}

void batch_gcd(const Device& device, const BatchWork& work) {
  gcd(device, work.operands[0], work.operands[1], work.results);
}

void batch_isprime(const Device& device, const BatchWork& work) {
  std::vector<std::uint8_t> answers(work.found.size());
  is_probable_prime(device, work.operands[0], answers);
  for (std::size_t i = 0; i < answers.size(); ++i) work.results[i * work.operands[0].width] = answers[i];
}

std::vector<Operation> list_operations() {
  const std::vector<std::string_view> two{"first number", "second number"};
  return {
      {"add", two, [](const Operands& x) -> Result { return x[0] + x[1]; }},
      {"sub", two, [](const Operands& x) -> Result { return x[0] - x[1]; }},
      {"mul", two, [](const Operands& x) -> Result { return x[0] * x[1]; }},
      {"div", two, [](const Operands& x) -> Result { return x[0] / x[1]; }},
      {"rem", two, [](const Operands& x) -> Result { return x[0] % x[1]; }},
      {"fdiv", two, [](const Operands& x) -> Result { return floor_divide(x[0], x[1]).quotient; }},
      {"mod", two, [](const Operands& x) -> Result { return floor_divide(x[0], x[1]).remainder; }},
      {"shl", two, [](const Operands& x) -> Result { return x[0] << count_of(x[1], "shift"); }},
      {"shr", two, [](const Operands& x) -> Result { return x[0] >> count_of(x[1], "shift"); }},
      {"and", two, [](const Operands& x) -> Result { return x[0] & x[1]; }},
      {"or", two, [](const Operands& x) -> Result { return x[0] | x[1]; }},
      {"xor", two, [](const Operands& x) -> Result { return x[0] ^ x[1]; }},
      {"sqrt", {"number"}, [](const Operands& x) -> Result { return sqrt(x[0]); }},
      {"pow", two, [](const Operands& x) -> Result { return pow(x[0], count_of(x[1], "exponent")); }},
      {"powmod", {"base", "exponent", "modulus"}, modular_power, batch_powmod},
      {"mulmod", {"first factor", "second factor", "modulus"}, modular_product, batch_mulmod},
      {"invert", {"number", "modulus"}, [](const Operands& x) { return invert(x[0], x[1]); }, batch_invert},
      {.name = "gcd",
       .roles = two,
       .apply = [](const Operands& x) -> Result { return gcd(x[0], x[1]); },
       .apply_to_batch = batch_gcd,
       .ignores_signs = true},
      {.name = "isprime",
       .roles = {"number"},
       .apply = [](const Operands& x) -> Result { return Integer(x[0].device(), is_probable_prime(x[0]) ? 1 : 0); },
       .apply_to_batch = batch_isprime,
       .gives_truth = true},
  };
}

}  // namespace

const Operation& find_operation(std::string_view name, bool for_batch) {
  static const std::vector<Operation> operations = list_operations();
  std::string names;
  for (const Operation& operation : operations) {
    if (for_batch && operation.apply_to_batch == nullptr) continue;
    if (operation.name == name) return operation;
    names += fmt::format(" {}", operation.name);
  }
  throw BadArgument(
      fmt::format("'{}' is no operation{}; give one of:{}", name, for_batch ? " for --batch" : "", names));
}

}  // namespace portakern::tools
