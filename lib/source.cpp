#include "lib/source.hpp"

#include <fmt/core.h>

#include "cl/embedded.hpp"

namespace portakern::detail {

std::string compose_source(Language language, const Variant& variant, Words words,
                           std::initializer_list<std::string_view> files) {
  return fmt::format("#define GROUP_SIZE {}\n#define WORD_LANES {}\n#define INLINE_PTX {:d}\n", variant.group_size,
                     words == Words::scalar ? 1 : variant.word_lanes, variant.inline_ptx) +
         text_of({language == Language::cuda ? "prelude/cuda.cl" : "prelude/opencl.cl", "prelude/words.cl",
                  "prelude/carries.cl", "prelude/quad.cl", "prelude/memory.cl", "prelude/grid.cl"}) +
         text_of(files);
}

std::string text_of(std::initializer_list<std::string_view> files) {
  std::string text;
  for (const std::string_view file : files) text += fmt::format("#line 1 \"cl/{}\"\n{}", file, embedded_text(file));
  return text;
}

}  // namespace portakern::detail
