#include <portakern/modular.hpp>

#include "tools/c/handles.hpp"

using namespace portakern;
using namespace portakern::c;

pk_status pk_powmod(const pk_device* device, pk_numbers bases, pk_numbers exponents, pk_numbers moduli,
                    pk_output results, int constant_time, pk_event** done) {
  return run(device, {results.buffer}, done, [&](auto side) {
    return powmod(device->value, numbers_on(side, bases), numbers_on(side, exponents), numbers_on(side, moduli),
                  limbs_on(side, results), timing_of(constant_time));
  });
}

pk_status pk_mulmod(const pk_device* device, pk_numbers a, pk_numbers b, pk_numbers moduli, pk_output results,
                    pk_event** done) {
  return run(device, {results.buffer}, done, [&](auto side) {
    return mulmod(device->value, numbers_on(side, a), numbers_on(side, b), numbers_on(side, moduli),
                  limbs_on(side, results));
  });
}

pk_status pk_invert(const pk_device* device, pk_numbers numbers, pk_numbers moduli, pk_output results, pk_output found,
                    pk_event** done) {
  return run(device, {results.buffer}, done, [&](auto side) {
    return invert(device->value, numbers_on(side, numbers), numbers_on(side, moduli), limbs_on(side, results),
                  side(found));
  });
}

pk_status pk_gcd(const pk_device* device, pk_numbers a, pk_numbers b, pk_output results, pk_event** done) {
  return run(device, {results.buffer}, done,
             [&](auto side) { gcd(device->value, numbers_on(side, a), numbers_on(side, b), limbs_on(side, results)); });
}

pk_status pk_is_probable_prime(const pk_device* device, pk_numbers numbers, pk_output results, pk_event** done) {
  return run(device, {results.buffer}, done,
             [&](auto side) { is_probable_prime(device->value, numbers_on(side, numbers), side(results)); });
}
