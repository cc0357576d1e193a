#include <portakern/modular.hpp>

#include "tools/c/handles.hpp"

using namespace portakern;
using namespace portakern::c;

namespace {

template <class Side>
ForSide<Side, HostNumbers, Numbers> on(Side side, const pk_numbers& numbers) {
  return {Side::template as<const std::uint32_t>(side(numbers.limbs)), numbers.width};
}

template <class Side>
auto on(Side side, const pk_output& results) {
  return Side::template as<std::uint32_t>(side(results));
}

}  // namespace

pk_status pk_powmod(const pk_device* device, pk_numbers bases, pk_numbers exponents, pk_numbers moduli,
                    pk_output results, int constant_time, pk_event** done) {
  return run(device, {results.buffer}, done, [&](auto side) {
    return powmod(device->value, on(side, bases), on(side, exponents), on(side, moduli), on(side, results),
                  timing_of(constant_time));
  });
}

pk_status pk_mulmod(const pk_device* device, pk_numbers a, pk_numbers b, pk_numbers moduli, pk_output results,
                    pk_event** done) {
  return run(device, {results.buffer}, done, [&](auto side) {
    return mulmod(device->value, on(side, a), on(side, b), on(side, moduli), on(side, results));
  });
}

pk_status pk_invert(const pk_device* device, pk_numbers numbers, pk_numbers moduli, pk_output results, pk_output found,
                    pk_event** done) {
  return run(device, {results.buffer}, done, [&](auto side) {
    return invert(device->value, on(side, numbers), on(side, moduli), on(side, results), side(found));
  });
}

pk_status pk_gcd(const pk_device* device, pk_numbers a, pk_numbers b, pk_output results, pk_event** done) {
  return run(device, {results.buffer}, done,
             [&](auto side) { gcd(device->value, on(side, a), on(side, b), on(side, results)); });
}

pk_status pk_is_probable_prime(const pk_device* device, pk_numbers numbers, pk_output results, pk_event** done) {
  return run(device, {results.buffer}, done,
             [&](auto side) { is_probable_prime(device->value, on(side, numbers), side(results)); });
}
