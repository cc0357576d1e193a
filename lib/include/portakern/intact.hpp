#pragma once

// For the library's own use.

#include <utility>

#include <portakern/error.hpp>

namespace portakern::detail {

/// A member that makes its object refuse all use after a move, or after a change that failed half-way.
class Intact {
 public:
  Intact() = default;
  Intact(const Intact&) = default;
  Intact& operator=(const Intact&) = default;
  Intact(Intact&& other) noexcept : fault_(std::exchange(other.fault_, moved)) {}
  Intact& operator=(Intact&& other) noexcept {
    const char* const fault = std::exchange(other.fault_, moved);
    fault_ = this == &other ? moved : fault;
    return *this;
  }

  void check() const {
    if (fault_ != nullptr) throw BadArgument(fault_);
  }

  /// Check the arguments before this, so that a refusal leaves the object as it was.
  template <class Step>
  void change(const Step& step) {
    check();
    fault_ = "an earlier call on this object failed half-way; make a new one, and start the message again";
    step();
    fault_ = nullptr;
  }

 private:
  static constexpr const char* moved = "this object has been moved from";

  const char* fault_ = nullptr;
};

}  // namespace portakern::detail
