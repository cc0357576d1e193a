#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cl/embedded.hpp"
#include "host/abilities.hpp"

namespace portakern::detail {

struct SourceFile {
  /// A file of cl/, as it is embedded.
  SourceFile(const char* embedded_path) : path(embedded_path), text(embedded_text(path)) {}
  SourceFile(std::string_view own_path, std::string_view own_text) : path(own_path), text(own_text) {}

  std::string_view path;
  std::string_view text;
};

/// A macro's value, or the file that `#include NAME` stands for.
struct BuildParameter {
  std::string name;
  std::variant<std::string, SourceFile> value;
};

/// For a text whose Word must be one uint in every variant.
inline BuildParameter one_lane() { return {"WORD_LANES", std::string("1")}; }

/// Defines the variant's parameters, and `parameters`, which override those.
std::string macro_text(const Variant& variant, const std::vector<BuildParameter>& parameters = {});
/// `entry`, with all it includes.
std::string flat_text(const SourceFile& entry, const std::vector<BuildParameter>& parameters = {});
/// A whole program: the two together.
std::string program_text(const Variant& variant, const SourceFile& entry,
                         const std::vector<BuildParameter>& parameters = {});

/// A Recipe's source, for a program with no parameters of its own.
inline auto source_of(const char* entry) {
  return [entry](const Variant& variant) { return program_text(variant, entry); };
}

}  // namespace portakern::detail
