// Turns the modules of cl/user/ into headers whose names all start with pk_ or PK_.

#include "lib/user/headers.hpp"

#include <algorithm>
#include <regex>
#include <set>
#include <sstream>

#include <fmt/ranges.h>

#include <portakern/kernel_header.hpp>

#include "host/runtime.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern {

using namespace detail;

namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with("#line ")) lines.push_back(line);
  }
  return lines;
}

// By the forms that cl/ keeps to. A test holds the result against a compiler's list.
std::set<std::string> declared_names(const std::vector<std::string>& lines) {
  const std::regex declaration(R"(^#define (\w+)|\b((?:HAS|VARIANT)_\w+)|^FUNCTION [^(]*?(\w+)\(|)"
                               R"(^CONSTANT_ARRAY \w+ (\w+)|^(?:typedef .*|\}) (\w+);)");
  const std::regex enumerator(R"((\w+) =)");
  std::set<std::string> names;
  bool in_enum = false;
  for (const std::string& line : lines) {
    in_enum = in_enum || line.starts_with("enum {");
    for (std::sregex_iterator found(line.begin(), line.end(), in_enum ? enumerator : declaration), end; found != end;
         ++found)
      names.insert(*std::find_if(found->begin() + 1, found->end(), [](const auto& group) { return group.matched; }));
    in_enum = in_enum && !line.ends_with("};");
  }
  std::erase_if(names, [](const std::string& name) { return name.starts_with("pk_") || name.starts_with("PK_"); });
  return names;
}

std::string with_prefixes(const std::string& text) {
  const auto lines = lines_of(text);
  const auto names = declared_names(lines);
  const std::regex token(R"(//.*|"[^"]*"|\w+|[^\w"/]+|.)");
  std::string result;
  for (const std::string& line : lines) {
    for (std::sregex_token_iterator found(line.begin(), line.end(), token), end; found != end; ++found) {
      const std::string word = *found;
      const bool is_upper = std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
      result += !names.contains(word) ? word : (is_upper ? "PK_DETAIL_" : "pk_detail_") + word;
    }
    result += '\n';
  }
  return result;
}

// The first header's settings hold for all. CUDA's names for the types are prefixed, so OpenCL needs them too.
std::string header_text(const std::string& settings, std::string_view name) {
  if (std::ranges::count(kernel_header_names, name) == 0)
    throw BadArgument(
        fmt::format("'{}' is no kernel header; give one of {}", name, fmt::join(kernel_header_names, ", ")));
  const std::string path = fmt::format("cl/user/{}.cl", name);
  return "#if !defined(__CUDACC__) && !defined(PK_DETAIL_SETTINGS)\n"
         "typedef uchar pk_detail_uchar;\ntypedef uint pk_detail_uint;\ntypedef ulong pk_detail_ulong;\n#endif\n" +
         with_prefixes(
             fmt::format("#ifndef SETTINGS\n#define SETTINGS\n{}#endif\n{}", settings, flat_text(path.c_str())));
}

}  // namespace

std::string detail::kernel_header_for(const Variant& variant, std::string_view name) {
  return header_text(macro_text(variant, {one_lane()}), name) + "#line 1\n";
}

std::string detail::installed_kernel_header(std::string_view name) {
  Variant any_gpu = scalar_variant;
  any_gpu.abilities = few_registers;
  const std::string settings =
      fmt::format("{}#ifdef TARGET_VOLTA_OR_LATER\n{}#elif defined(TARGET_CPU)\n{}#else\n{}#endif\n",
                  flat_text("cl/prelude/target.cl"), macro_text(nvidia_variant(70)),
                  macro_text(vector8_variant, {one_lane()}), macro_text(any_gpu));
  return "// For OpenCL C and CUDA. The functions for your use stand last, and docs/kernels.md describes them.\n"
         "// No name that starts with pk_detail_ or PK_DETAIL_ is promised.\n\n" +
         header_text(settings, name);
}

std::string kernel_header(const Device& device, std::string_view name) {
  const Variant& variant = device.runtime().traits().variant;
  return kernel_header_for(variant.is_tuned() ? Program(device, primitives_recipe()).variant() : variant, name);
}

}  // namespace portakern
