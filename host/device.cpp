#include <portakern/device.hpp>

#include <algorithm>

#include "host/discovery.hpp"
#include "host/region.hpp"
#include "host/runtime.hpp"
#include "host/staging.hpp"

namespace portakern {

using namespace detail;

namespace {

// Only memory that the library can keep alive is left to the queue. `blocking` also says what is wrong with the rest.
template <class Queued, class Blocking>
Event transfer_async(Runtime& runtime, std::span<const std::byte> bytes, const Region& region, const Queued& queued,
                     const Blocking& blocking) {
  const auto pinned = bytes.empty() || bytes.size() != size_of(region) ? nullptr : runtime.context().find_pinned(bytes);
  const DrainOnError guard(runtime);
  pinned ? queued() : blocking();
  const auto marker = runtime.queue().mark();
  if (pinned) runtime.keep(pinned, {marker});
  return {runtime.shared_from_this(), marker};
}

}  // namespace

void Event::wait() const {
  if (marker_) runtime_->wait(*marker_);
}

bool Event::done() const {
  check_not_forked();
  return !marker_ || marker_->reached();
}

std::vector<DeviceInfo> list_devices() { return matching_devices({}); }

std::vector<DeviceInfo> matching_devices(std::string_view spec) {
  std::vector<DeviceInfo> infos;
  for (DeviceEntry& entry : matching(find_devices(), spec)) infos.push_back(std::move(entry.info));
  return infos;
}

Device Device::open(std::string_view spec) {
  auto settings = Settings::from_environment();
  return open_device(choose_device(find_devices(), spec_or_setting(spec)), std::move(settings));
}

std::vector<Device> Device::open_several(std::string_view specs) {
  const auto settings = Settings::from_environment();
  std::vector<Device> devices;
  for (const DeviceEntry& entry : choose_devices(find_devices(), spec_or_setting(specs))) {
    devices.push_back(open_device(entry, settings));
  }
  return devices;
}

Device Device::open_in_turn(std::size_t turn, std::string_view specs) {
  auto settings = Settings::from_environment();
  const auto entries = devices_to_share(find_devices(), spec_or_setting(specs));
  return open_device(entries[turn % entries.size()], std::move(settings));
}

const DeviceInfo& Device::info() const { return runtime_->info(); }

Device Device::new_queue() const { return runtime_->sibling(); }

Event Device::record() const { return {runtime_, runtime_->queue().mark()}; }

void Device::wait(const Event& event) const {
  if (!event.marker_) return;
  if (!runtime_->shares_with(*event.runtime_)) {
    throw BadArgument("the event is of a Device that shares no context with this one; use the event's own wait()");
  }
  runtime_->queue().hold(*event.marker_);
}

void Device::finish() const { runtime_->finish(); }

void Device::trim() const { runtime_->context().trim(); }

void Device::on_slow_build(std::function<void()> notice) const {
  runtime_->context().set_slow_build_notice(std::move(notice));
}

Region Device::allocate_bytes(std::size_t size) const { return runtime_->allocate(size); }

std::shared_ptr<void> Device::allocate_pinned_bytes(std::size_t size) const { return runtime_->allocate_pinned(size); }

// Drivers are slow on pageable memory, and spin while they wait for the queue, so we stage it ourselves.
void Device::write_bytes(std::span<const std::byte> from, const Region& to) const {
  runtime_->check_owner(to);
  check_same_size(from.size(), size_of(to));
  if (from.empty()) return;
  if (!runtime_->reaches(from)) return write_staged(*runtime_, from, to);
  const DrainOnError guard(*runtime_);
  runtime_->write(from, to);
  finish();
}

void Device::read_bytes(const Region& from, std::span<std::byte> to) const {
  runtime_->check_owner(from);
  check_same_size(size_of(from), to.size());
  if (to.empty()) return;
  if (!runtime_->reaches(to)) return read_staged(*runtime_, from, to);
  const DrainOnError guard(*runtime_);
  runtime_->read(from, to);
  finish();
}

Event Device::write_bytes_async(std::span<const std::byte> from, const Region& to) const {
  return transfer_async(
      *runtime_, from, to, [&] { runtime_->write(from, to); }, [&] { write_bytes(from, to); });
}

Event Device::read_bytes_async(const Region& from, std::span<std::byte> to) const {
  return transfer_async(
      *runtime_, to, from, [&] { runtime_->read(from, to); }, [&] { read_bytes(from, to); });
}

void Device::copy_bytes(const Region& from, const Region& to) const {
  runtime_->check_owner(from);
  runtime_->check_owner(to);
  check_same_size(size_of(from), size_of(to));
  if (size_of(to) == 0 || check_overlap(from, to)) return;
  runtime_->copy(from, to);
}

void Device::zero_bytes(const Region& region) const {
  runtime_->check_owner(region);
  if (size_of(region) > 0) runtime_->zero(region);
}

}  // namespace portakern
