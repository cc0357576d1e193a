#include <portakern/verdict.hpp>

namespace portakern {

Verdict::Verdict(const Device& device, std::function<std::string(std::size_t)> describe)
    : device_(device), word_(device.allocate<std::uint32_t>(1)), describe_(std::move(describe)) {
  device.zero(word_);
}

void Verdict::check() const {
  // The word is as report_bad_item leaves it.
  if (const std::uint32_t word = device_.download(word_).at(0); word != 0) throw BadArgument(describe_(~word));
}

}  // namespace portakern
