#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace portakern {

static_assert(sizeof(std::size_t) == 8, "portakern needs a 64-bit host");

namespace detail {

class Marker;
class Memory;
class Runtime;

/// A range of device memory, in bytes.
struct Region {
  std::shared_ptr<Memory> memory;  // Keeps `owner` alive too.
  const Runtime* owner = nullptr;
  std::size_t offset = 0;
  std::size_t size = 0;
};

std::size_t bytes_of(std::size_t count, std::size_t element_size);
void check_subview(std::size_t offset, std::size_t count, std::size_t size);
void check_cast(const Region& region, std::size_t element_size, std::size_t alignment);

}  // namespace detail

/// A range of elements in device memory, as std::span is one in host memory.
/// Unlike a span it cannot dangle: the memory and its device live until their last view is gone.
template <class T>
class View {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  View() = default;
  explicit View(detail::Region region) : region_(std::move(region)) {}

  template <class Mutable>
  requires std::same_as<const Mutable, T> View(const View<Mutable>& other) : region_(other.region()) {}

  [[nodiscard]] std::size_t size() const { return size_bytes() / sizeof(T); }
  [[nodiscard]] std::size_t size_bytes() const { return region_.memory ? region_.size : 0; }
  [[nodiscard]] bool empty() const { return size_bytes() == 0; }

  /// These three throw BadArgument for a range that passes the end.
  [[nodiscard]] View subview(std::size_t offset, std::size_t count) const {
    detail::check_subview(offset, count, size());
    return View({region_.memory, region_.owner, region_.offset + offset * sizeof(T), count * sizeof(T)});
  }
  [[nodiscard]] View subview(std::size_t offset) const {
    return subview(offset, offset < size() ? size() - offset : 0);
  }
  [[nodiscard]] View first(std::size_t count) const { return subview(0, count); }

  /// The same bytes as elements of another type. Throws BadArgument unless they are whole and aligned.
  template <class U>
  [[nodiscard]] auto as() const {
    detail::check_cast(region_, sizeof(U), alignof(U));
    return View<std::conditional_t<std::is_const_v<T>, const U, U>>(region_);
  }

  /// For the library's own use.
  [[nodiscard]] const detail::Region& region() const { return region_; }

 private:
  detail::Region region_;
};

/// A view of a whole allocation. It only moves, so that no copy of the handle is taken for a copy of the data.
template <class T>
class Buffer : public View<T> {
 public:
  using View<T>::View;
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;
};

/// Host memory that its device reads and writes directly. Calls on host spans take any part of it without staging.
template <class T>
class PinnedBuffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  PinnedBuffer() = default;
  PinnedBuffer(PinnedBuffer&&) noexcept = default;
  PinnedBuffer& operator=(PinnedBuffer&&) noexcept = default;

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return memory_ ? size_ : 0; }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size(); }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  friend class Device;
  PinnedBuffer(std::shared_ptr<void> memory, std::size_t size) : memory_(std::move(memory)), size_(size) {}

  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

}  // namespace portakern
