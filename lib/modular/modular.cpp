#include <portakern/modular.hpp>

#include "lib/modular/calls.hpp"

namespace portakern {

using namespace detail;

namespace {

Verdict run_judged(const Device& device, const ModularOperation& operation, const std::array<Numbers, 3>& operands,
                   const View<std::uint32_t>& results, const View<std::uint8_t>& flags = {}) {
  Verdict verdict(device, refuse_zero_modulus);
  run_modular(device, operation, operands, results, flags, verdict.word());
  return verdict;
}

}  // namespace

Verdict powmod(const Device& device, const Numbers& bases, const Numbers& exponents, const Numbers& moduli,
               const View<std::uint32_t>& results) {
  return powmod(device, bases, exponents, moduli, results, Timing::fastest);
}

void powmod(const Device& device, const HostNumbers& bases, const HostNumbers& exponents, const HostNumbers& moduli,
            std::span<std::uint32_t> results) {
  powmod(device, bases, exponents, moduli, results, Timing::fastest);
}

Verdict powmod(const Device& device, const Numbers& bases, const Numbers& exponents, const Numbers& moduli,
               const View<std::uint32_t>& results, Timing timing) {
  return run_judged(device, modular::power(timing), {bases, exponents, moduli}, results);
}

void powmod(const Device& device, const HostNumbers& bases, const HostNumbers& exponents, const HostNumbers& moduli,
            std::span<std::uint32_t> results, Timing timing) {
  run_modular(device, modular::power(timing), {bases, exponents, moduli}, results);
}

Verdict mulmod(const Device& device, const Numbers& a, const Numbers& b, const Numbers& moduli,
               const View<std::uint32_t>& results) {
  return run_judged(device, modular::product, {a, b, moduli}, results);
}

void mulmod(const Device& device, const HostNumbers& a, const HostNumbers& b, const HostNumbers& moduli,
            std::span<std::uint32_t> results) {
  run_modular(device, modular::product, {a, b, moduli}, results);
}

Verdict invert(const Device& device, const Numbers& numbers, const Numbers& moduli, const View<std::uint32_t>& results,
               const View<std::uint8_t>& found) {
  return run_judged(device, modular::inverse, {numbers, {}, moduli}, results, found);
}

void invert(const Device& device, const HostNumbers& numbers, const HostNumbers& moduli,
            std::span<std::uint32_t> results, std::span<std::uint8_t> found) {
  run_modular(device, modular::inverse, {numbers, {}, moduli}, results, found);
}

void gcd(const Device& device, const Numbers& a, const Numbers& b, const View<std::uint32_t>& results) {
  run_modular(device, modular::gcd, {a, b, {}}, results);
}

void gcd(const Device& device, const HostNumbers& a, const HostNumbers& b, std::span<std::uint32_t> results) {
  run_modular(device, modular::gcd, {a, b, {}}, results);
}

void is_probable_prime(const Device& device, const Numbers& numbers, const View<std::uint8_t>& results) {
  run_modular(device, modular::prime_test, {Numbers{}, {}, numbers}, {}, results);
}

void is_probable_prime(const Device& device, const HostNumbers& numbers, std::span<std::uint8_t> results) {
  run_modular(device, modular::prime_test, {HostNumbers{}, {}, numbers}, {}, results);
}

}  // namespace portakern
