#pragma once

#include "host/cuda/backend.hpp"

namespace portakern::detail {

class CudaMarker final : public Marker {
 public:
  /// The device is the current one.
  explicit CudaMarker(int ordinal);
  CudaMarker(const CudaMarker&) = delete;
  CudaMarker& operator=(const CudaMarker&) = delete;
  ~CudaMarker() override;

  [[nodiscard]] cudaEvent_t event() const { return event_; }
  bool reached() override;

 private:
  int ordinal_;
  cudaEvent_t event_ = nullptr;
};

class CudaQueue final : public Queue {
 public:
  CudaQueue(int ordinal, std::shared_ptr<CUstream_st> stream) : ordinal_(ordinal), stream_(std::move(stream)) {}

  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] Handle handle() const override { return handle_of(stream(), ordinal_); }

  void launch(const Launch& launch) override;
  void write(std::span<const std::byte> from, const Region& to) override;
  void read(const Region& from, std::span<std::byte> to) override;
  void copy(const Region& from, const Region& to) override;
  void zero(const Region& region) override;

  std::shared_ptr<Marker> mark() override;
  void hold(const Marker& marker) override;
  void drain() noexcept override;

 private:
  void transfer(const void* from, void* to, std::size_t size) const;

  int ordinal_;
  std::shared_ptr<CUstream_st> stream_;
};

}  // namespace portakern::detail
