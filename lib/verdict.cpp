#include <portakern/verdict.hpp>

namespace portakern {

Verdict::Verdict(const Device& device, std::function<void(std::size_t)> refuse)
    : device_(device), word_(device.allocate<std::uint32_t>(1)), refuse_(std::move(refuse)) {
  device.zero(word_);
}

void Verdict::check() const {
  intact_.check();
  // The word is as report_bad_item leaves it.
  if (const std::uint32_t word = device_.download(word_).at(0); word != 0) refuse_(~word);
}

}  // namespace portakern
