#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <stop_token>
#include <string>

#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"

namespace portakern::tools {

struct Receipt {
  enum Verdict { accepted, rejected, stale };

  Verdict verdict;
  std::string text;  ///< Safe to print.
};

/// The miner's counts, and all that it prints. Any thread may call.
class Display {
 public:
  /// Stops `end` when `wanted` shares have been accepted.
  Display(const std::string& place, bool shows_stale, std::uint64_t wanted, std::stop_source end);

  void add_tries(double tries);
  void add_receipt(const Receipt& receipt);
  /// On standard error.
  void tell(const std::string& message);
  [[nodiscard]] std::uint64_t shares_still_wanted();

 private:
  [[nodiscard]] std::string counts() const;

  std::mutex mutex_;
  Output output_{"-"};
  ProgressLine progress_;
  bool shows_stale_;
  std::uint64_t wanted_;
  std::stop_source end_;
  double tries_ = 0;
  std::array<std::uint64_t, 3> counts_{};  // By verdict.
};

}  // namespace portakern::tools
