#include "lib/source.hpp"

#include <fmt/core.h>

#include "cl/embedded.hpp"

namespace portakern::detail {

std::string compose_source(Language language, const Variant& variant, Words words,
                           std::initializer_list<std::string_view> files) {
  std::string source =
      fmt::format("#define GROUP_SIZE {}\n#define WORD_LANES {}\n#define INLINE_PTX {:d}\n", variant.group_size,
                  words == Words::scalar ? 1 : variant.word_lanes, variant.inline_ptx);
  const auto append = [&](std::string_view file) {
    source += fmt::format("#line 1 \"cl/{}\"\n{}", file, embedded_text(file));
  };
  append(language == Language::cuda ? "prelude/cuda.cl" : "prelude/opencl.cl");
  for (const char* file : {"prelude/words.cl", "prelude/memory.cl", "prelude/grid.cl"}) append(file);
  for (const std::string_view file : files) append(file);
  return source;
}

}  // namespace portakern::detail
