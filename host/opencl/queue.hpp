#pragma once

#include "host/opencl/backend.hpp"

namespace portakern::detail {

class OpenClMarker final : public Marker {
 public:
  explicit OpenClMarker(cl::Event event) : event_(std::move(event)) {}

  [[nodiscard]] const cl::Event& event() const { return event_; }
  bool reached() override;

 private:
  cl::Event event_;
};

class OpenClQueue final : public Queue {
 public:
  /// `queue` is in order.
  explicit OpenClQueue(cl::CommandQueue queue)
      : queue_(std::move(queue)), handle_(handle_of(queue_(), queue_.getInfo<CL_QUEUE_DEVICE>())) {}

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
  cl::CommandQueue queue_;
  Handle handle_;
};

}  // namespace portakern::detail
