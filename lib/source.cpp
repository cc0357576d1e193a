#include "lib/source.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace portakern::detail {
namespace {

std::string macro_name(std::string_view text) {
  std::string name;
  for (const char c : text) name += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c >= '0' ? c : '_';
  return name;
}

// Does the work of #include and #pragma once, since a driver's compiler sees no files.
class Flattener {
 public:
  explicit Flattener(const std::vector<BuildParameter>& parameters) : parameters_(parameters) {}

  void paste(const SourceFile& file) {
    if (std::ranges::find(pasted_, file.path) != pasted_.end()) return;
    pasted_.push_back(file.path);
    text += fmt::format("#ifndef {0}\n#define {0}\n#line 1 \"{1}\"\n", macro_name(file.path), file.path);
    std::string_view rest = file.text;
    for (std::size_t number = 1; !rest.empty(); ++number) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (line.starts_with(include)) {
        paste(file_named(line.substr(include.size())));
        text += fmt::format("#line {} \"{}\"\n", number + 1, file.path);
      } else {
        if (line.starts_with('#')) follow_branches(line);
        text.append(line == "#pragma once" ? "" : line) += '\n';
      }
    }
    text += "#endif\n";
  }

  std::string text;

 private:
  static constexpr std::string_view include = "#include ";

  [[nodiscard]] SourceFile file_named(std::string_view name) const {
    const auto parameter = std::ranges::find(parameters_, name, &BuildParameter::name);
    if (parameter != parameters_.end()) return std::get<SourceFile>(parameter->value);
    const std::string_view path = name.substr(1, name.size() - 2);
    return {path, embedded_text(path)};
  }

  // The compiler may skip a branch, so a file from there is pasted again where it is next wanted, within its guard.
  void follow_branches(std::string_view line) {
    if (line.starts_with("#if")) pasted_before_branches_.push_back(pasted_.size());
    if (line.starts_with("#el") || line.starts_with("#endif")) pasted_.resize(pasted_before_branches_.back());
    if (line.starts_with("#endif")) pasted_before_branches_.pop_back();
  }

  const std::vector<BuildParameter>& parameters_;
  std::vector<std::string_view> pasted_;
  std::vector<std::size_t> pasted_before_branches_;
};

}  // namespace

std::string macro_text(const Variant& variant, const std::vector<BuildParameter>& parameters) {
  std::map<std::string, std::string> macros{{"GROUP_SIZE", std::to_string(variant.group_size)},
                                            {"WORD_LANES", std::to_string(variant.word_lanes)},
                                            {"EXCHANGE_WIDTH", std::to_string(variant.exchange_width)},
                                            {"VARIANT_" + macro_name(variant.name), "1"}};
  Variant in_kernels = variant;
  in_kernels.abilities &= ~bank_per_lane;  // Only the host asks, and PoCL compiles anew for a macro that nothing reads.
  for (const std::string_view ability : in_kernels.ability_names()) macros.emplace("HAS_" + macro_name(ability), "1");
  for (const BuildParameter& parameter : parameters) {
    if (const auto* value = std::get_if<std::string>(&parameter.value)) macros[parameter.name] = *value;
  }

  std::string text;
  for (const auto& [name, value] : macros) text += fmt::format("#define {} {}\n", name, value);
  return text;
}

std::string flat_text(const SourceFile& entry, const std::vector<BuildParameter>& parameters) {
  Flattener flattener(parameters);
  flattener.paste(entry);
  return std::move(flattener.text);
}

std::string program_text(const Variant& variant, const SourceFile& entry,
                         const std::vector<BuildParameter>& parameters) {
  return macro_text(variant, parameters) + flat_text(entry, parameters);
}

}  // namespace portakern::detail
