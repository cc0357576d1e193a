#include "tools/portakern/mine/display.hpp"

#include <fmt/format.h>

#include "tools/common/exit_status.hpp"

namespace portakern::tools {

Display::Display(const std::string& place, bool shows_stale, std::uint64_t wanted, std::stop_source end)
    : progress_(place, "H"), shows_stale_(shows_stale), wanted_(wanted), end_(std::move(end)) {}

void Display::add_tries(double tries) {
  const std::lock_guard lock(mutex_);
  tries_ += tries;
  progress_.set_note(counts());
  progress_.show(tries_, 0);
}

void Display::add_receipt(const Receipt& receipt) {
  const std::lock_guard lock(mutex_);
  ++counts_.at(receipt.verdict);
  progress_.clear();
  output_.write(fmt::format("{}, {}: {}\n", counts(), progress_.rate(tries_), receipt.text));
  output_.flush();
  if (counts_[Receipt::accepted] == wanted_) end_.request_stop();
}

void Display::tell(const std::string& message) {
  const std::lock_guard lock(mutex_);
  progress_.clear();
  complain(message);
}

std::uint64_t Display::shares_still_wanted() {
  const std::lock_guard lock(mutex_);
  return wanted_ - counts_[Receipt::accepted];
}

std::string Display::counts() const {
  return fmt::format("accepted {}, rejected {}{}", counts_[Receipt::accepted], counts_[Receipt::rejected],
                     shows_stale_ ? fmt::format(", stale {}", counts_[Receipt::stale]) : "");
}

}  // namespace portakern::tools
