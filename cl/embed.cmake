# Writes OUTPUT, a C++ file that holds the text of each of FILES, which are relative to the project.
set(entries "")
foreach(file IN LISTS FILES)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/../${file}" hex HEX)
  # A literal for each line of the text, every byte escaped, so that nothing in a kernel can end the string.
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${hex}")
  string(REPLACE "\\x0a" "\\n\"\n\"" text "${text}")
  string(APPEND entries "  if (path == \"${file}\") return \"${text}\";\n")
endforeach()

file(WRITE "${OUTPUT}" "#include <stdexcept>

#include \"cl/embedded.hpp\"

std::string_view portakern::detail::embedded_text(std::string_view path) {
${entries}  throw std::out_of_range(\"no such file is embedded\");
}
")
