#include "host/settings.hpp"

#include <charconv>
#include <cstdlib>
#include <limits>

#include <fmt/format.h>

#include <portakern/error.hpp>

namespace portakern::detail {
namespace {

std::filesystem::path find_cache_folder() {
  if (auto chosen = environment("PORTAKERN_CACHE_DIR"); !chosen.empty()) return chosen;
  // The XDG specification says to ignore a relative path.
  if (const std::filesystem::path xdg = environment("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "portakern";
  if (const std::filesystem::path home = environment("HOME"); home.is_absolute()) return home / ".cache" / "portakern";
  return {};
}

bool parse_portable(std::string_view text) {
  if (text != "0" && text != "1") throw BadArgument(fmt::format("PORTAKERN_PORTABLE is '{}'; set it to 0 or 1", text));
  return text == "1";
}

Variant parse_variant(std::string_view text) {
  for (const Variant& variant : portable_variants) {
    if (variant.name == text) return variant;
  }
  throw BadArgument(fmt::format("PORTAKERN_VARIANT is '{}'; set it to scalar, vector8 or vector16", text));
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::size_t parse_memory_limit(std::string_view text) {
  std::size_t count = 0;
  const auto [digits_end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  const std::string_view unit = text.substr(static_cast<std::size_t>(digits_end - text.data()));
  const std::size_t unit_index = unit.size() == 1 ? std::string_view("KkMmGg").find(unit) : std::string_view::npos;
  const std::size_t shift = unit_index == std::string_view::npos ? 0 : 10 * (unit_index / 2 + 1);
  if (error != std::errc() || (shift == 0 && !unit.empty()) || count == 0 ||
      count > std::numeric_limits<std::size_t>::max() >> shift) {
    throw BadArgument(fmt::format(
        "PORTAKERN_MEMORY_LIMIT is '{}'; give a whole, positive number of bytes, optionally with K, M or G, as in 512M",
        text));
  }
  return count << shift;
}

Settings Settings::from_environment() {
  Settings settings;
  settings.cache_folder = find_cache_folder();
  if (const auto text = environment("PORTAKERN_MEMORY_LIMIT"); !text.empty()) {
    settings.memory_limit = parse_memory_limit(text);
  }
  if (const auto text = environment("PORTAKERN_PORTABLE"); !text.empty()) settings.portable = parse_portable(text);
  if (const auto text = environment("PORTAKERN_VARIANT"); !text.empty()) settings.variant = parse_variant(text);
  return settings;
}

Variant Settings::variant_for(const Variant& native, Language language) const {
  Variant chosen = variant.value_or(portable && native.abilities != 0 ? scalar_variant : native);
  if (language == Language::cuda && chosen.word_lanes > 1) {
    throw BadArgument(fmt::format("PORTAKERN_VARIANT is {}, but CUDA has no vector words; unset it", chosen.name));
  }
  if (!portable) chosen.abilities |= native.abilities & plain_abilities;
  // A CPU has no teams in any variant. PoCL would compile their barriers for minutes.
  chosen.widest_team = std::min(chosen.widest_team, native.widest_team);
  return chosen;
}

}  // namespace portakern::detail
