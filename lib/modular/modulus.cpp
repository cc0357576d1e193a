#include <portakern/modular.hpp>

#include <algorithm>

#include "host/runtime.hpp"
#include "host/wipe.hpp"
#include "lib/modular/calls.hpp"

namespace portakern {

using namespace detail;

// The kernels need nothing else prepared: they keep numbers plain, and a modulus's reciprocal costs less than a row.
struct detail::ModulusLimbs {
  Wiped<std::uint32_t> on_host;
  Numbers on_device;

  [[nodiscard]] HostNumbers host_numbers() const { return {on_host, on_host.size()}; }
};

namespace {

Wiped<std::uint32_t> download_modulus(const Device& device, const View<const std::uint32_t>& limbs) {
  check_modular_width("moduli", limbs.size());
  Wiped<std::uint32_t> copy(limbs.size());
  device.copy(limbs, std::span(copy));
  return copy;
}

}  // namespace

Modulus::Modulus(const Device& device, std::span<const std::uint32_t> limbs) : device_(device) {
  if (std::ranges::all_of(limbs, [](std::uint32_t limb) { return limb == 0; })) {
    throw BadArgument("the modulus is zero; it must be 1 or more");
  }
  check_modular_width("moduli", limbs.size());
  const auto sent = device.runtime().send(limbs, Content::secret);
  device.runtime().publish(sent.region());
  limbs_ = std::make_shared<ModulusLimbs>(ModulusLimbs{{limbs.begin(), limbs.end()}, {sent, limbs.size()}});
}

Modulus::Modulus(const Device& device, const View<const std::uint32_t>& limbs)
    : Modulus(device, std::span<const std::uint32_t>(download_modulus(device, limbs))) {}

Modulus Modulus::on(const Device& device) const {
  device.runtime().check_owner(limbs_->on_device.limbs.region());
  Modulus moved = *this;
  moved.device_ = device;
  return moved;
}

std::size_t Modulus::width() const { return limbs_->on_host.size(); }

void Modulus::add(const Numbers& a, const Numbers& b, const View<std::uint32_t>& results) const {
  run_modular(device_, modular::sum, {a, b, limbs_->on_device}, results);
}

void Modulus::subtract(const Numbers& a, const Numbers& b, const View<std::uint32_t>& results) const {
  run_modular(device_, modular::difference, {a, b, limbs_->on_device}, results);
}

void Modulus::multiply(const Numbers& a, const Numbers& b, const View<std::uint32_t>& results) const {
  run_modular(device_, modular::product, {a, b, limbs_->on_device}, results);
}

void Modulus::power(const Numbers& bases, const Numbers& exponents, const View<std::uint32_t>& results,
                    Timing timing) const {
  run_modular(device_, modular::power(timing), {bases, exponents, limbs_->on_device}, results);
}

void Modulus::invert(const Numbers& numbers, const View<std::uint32_t>& results,
                     const View<std::uint8_t>& found) const {
  run_modular(device_, modular::inverse, {numbers, {}, limbs_->on_device}, results, found);
}

void Modulus::add(const HostNumbers& a, const HostNumbers& b, std::span<std::uint32_t> results) const {
  run_modular(device_, modular::sum, {a, b, limbs_->host_numbers()}, results);
}

void Modulus::subtract(const HostNumbers& a, const HostNumbers& b, std::span<std::uint32_t> results) const {
  run_modular(device_, modular::difference, {a, b, limbs_->host_numbers()}, results);
}

void Modulus::multiply(const HostNumbers& a, const HostNumbers& b, std::span<std::uint32_t> results) const {
  run_modular(device_, modular::product, {a, b, limbs_->host_numbers()}, results);
}

void Modulus::power(const HostNumbers& bases, const HostNumbers& exponents, std::span<std::uint32_t> results,
                    Timing timing) const {
  run_modular(device_, modular::power(timing), {bases, exponents, limbs_->host_numbers()}, results);
}

void Modulus::invert(const HostNumbers& numbers, std::span<std::uint32_t> results,
                     std::span<std::uint8_t> found) const {
  run_modular(device_, modular::inverse, {numbers, {}, limbs_->host_numbers()}, results, found);
}

}  // namespace portakern
