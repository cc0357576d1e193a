#pragma once

#include <vector>

#include "host/runtime.hpp"

namespace portakern::test {

/// Keeps clear of Oclgrind's own faults, so that its findings can be trusted.
///
/// At each write from the host, it replaces what it knows of the whole buffer with a record of that write's size, and
/// it carries a freed buffer's record over to the next. So the host writes only whole, fresh buffers, which are never
/// freed, and a kernel takes the bytes from there.
class Simulator {
 public:
  explicit Simulator(detail::Runtime& runtime);

  std::shared_ptr<detail::Module> compile(const std::string& source);
  std::shared_ptr<detail::Memory> allocate(std::size_t size);
  void write(std::span<const std::byte> from, const detail::Region& to);
  void copy(const detail::Region& from, const detail::Region& to);

 private:
  detail::Backend& backend_;
  detail::Queue& queue_;
  std::shared_ptr<detail::Module> copier_;
  std::vector<std::shared_ptr<detail::Memory>> buffers_;
};

}  // namespace portakern::test
