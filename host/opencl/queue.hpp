#pragma once

#include "host/opencl/backend.hpp"

namespace portakern::detail {

class OpenClMarker final : public Marker {
 public:
  OpenClMarker(cl::Event event, std::shared_ptr<Driver> driver)
      : event_(std::move(event)), driver_(std::move(driver)) {}

  [[nodiscard]] const cl::Event& event() const { return event_; }
  bool reached() override;
  void watch_for_hang() override;

 private:
  cl::Event event_;
  std::shared_ptr<Driver> driver_;
};

class OpenClQueue final : public Queue {
 public:
  /// `queue` is in order.
  OpenClQueue(cl::CommandQueue queue, std::shared_ptr<Driver> driver)
      : queue_(std::move(queue)),
        driver_(std::move(driver)),
        handle_(handle_of(queue_(), queue_.getInfo<CL_QUEUE_DEVICE>())) {}

  [[nodiscard]] const cl::CommandQueue& native() const { return queue_; }
  [[nodiscard]] Handle handle() const override { return handle_; }

  void launch(const Launch& launch) override;
  void write(std::span<const std::byte> from, const Region& to) override;
  void read(const Region& from, std::span<std::byte> to) override;
  void copy(const Region& from, const Region& to) override;
  void zero(const Region& region) override;

  std::shared_ptr<Marker> mark() override;
  void hold(const Marker& marker) override;
  void drain() noexcept override { clFinish(queue_()); }

 private:
  template <class Enqueue>
  void submit(const Enqueue& enqueue);

  cl::CommandQueue queue_;
  std::shared_ptr<Driver> driver_;
  Handle handle_;
};

}  // namespace portakern::detail
