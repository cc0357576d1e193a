// The stages on the host.

#include "lib/x11/stages.hpp"

#include <array>
#include <cstring>

#include <fmt/format.h>

#include "cl/prelude/host.hpp"
#include "host/arithmetic.hpp"
#include "lib/x11/constants.hpp"

namespace portakern::core {
#include "cl/x11/stages.cl"
}

namespace portakern::detail {
namespace {

StageText with_constants(StageText text, std::size_t words, void (*make)(std::uint32_t*)) {
  text.constants.resize(round_up(words, 4));
  make(text.constants.data());
  return text;
}

StageText with_tables(StageText text, std::size_t words, void (*fill)(std::uint32_t*, const std::uint32_t*)) {
  text.tables.resize(words);
  fill(text.tables.data(), text.constants.data());
  return text;
}

}  // namespace

const StageText& text_of(X11Stage stage) {
  using namespace core;
  static const std::array<StageText, 11> texts{{
      {"blake", 3500, blake_of_slot},
      {"bmw", 3000, bmw_of_slot},
      {"groestl", 30000, groestl_of_slot},
      {"skein", 4500, skein_of_slot},
      with_constants({"jh", 12000, jh_of_slot}, jh_constant_words, jh_make_constants),
      {"keccak", 4500, keccak_of_slot},
      with_constants({"luffa", 12000, luffa_of_slot}, luffa_constant_words, luffa_make_constants),
      {"cubehash", 20000, cubehash_of_slot},
      with_tables(with_constants({"shavite", 10000, shavite_of_slot}, shavite_constant_words, shavite_make_constants),
                  shavite_table_words, shavite_fill_tables),
      with_constants({"simd", 20000, simd_of_slot}, simd_constant_words, simd_make_constants),
      with_tables(with_constants({"echo", 20000, echo_of_slot}, echo_constant_words, echo_make_constants),
                  echo_table_words, echo_fill_tables),
  }};
  const auto number = static_cast<std::size_t>(stage);
  if (number < texts.size()) return texts.at(number);
  throw BadArgument(fmt::format("{} is no stage of X11; give one that X11Stage names", static_cast<int>(stage)));
}

std::vector<X11Stage> StageRun::stages() const {
  std::vector<X11Stage> all;
  for (int i = static_cast<int>(first); i <= static_cast<int>(last); ++i) all.push_back(static_cast<X11Stage>(i));
  return all;
}

void run_on_host(const StageRun& run, std::span<std::uint8_t> slot) {
  std::array<std::uint32_t, 16> words{};
  std::memcpy(words.data(), slot.data(), sizeof(words));
  for (const X11Stage stage : run.stages()) {
    const StageText& text = text_of(stage);
    text.of_slot(words.data(), text.constants.data(), text.tables.data(), 1);
  }
  std::memcpy(slot.data(), words.data(), sizeof(words));
}

}  // namespace portakern::detail
