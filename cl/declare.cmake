# Writes FOLDER/kernels/FAMILY.hpp for each folder of cl/: a struct for each kernel of FILES, with a member for each of
# its parameters. So a launch is checked against the kernel's own signature. host/kernel.hpp has the members' types.
cmake_policy(VERSION 3.21)

foreach(file IN LISTS FILES)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/../${file}" text)
  string(REPLACE ";" "@" text "${text}")
  string(REGEX MATCHALL "\n} [A-Za-z0-9]+@" definitions "${text}")
  foreach(definition IN LISTS definitions)
    string(REGEX REPLACE "[\n} @]" "" type "${definition}")
    set(file_of_${type} "${file}")
  endforeach()
  string(REGEX MATCHALL "\nKERNEL void [^)]*" signatures "${text}")
  string(REGEX REPLACE "cl/([^/]+)/.*" "\\1" family "${file}")
  list(APPEND families ${family})
  list(APPEND signatures_of_${family} ${signatures})
endforeach()
list(REMOVE_DUPLICATES families)

# Adds to `structs` and `includes`.
macro(declare_kernel signature)
  string(REGEX REPLACE "[ \n]+" " " words "${signature}")
  if(NOT words MATCHES "^ KERNEL void ([a-z0-9_]+)\\( ?ulong first_group, (.*)$")
    message(FATAL_ERROR "A kernel's first parameter is `ulong first_group`:${words}")
  endif()
  set(kernel "${CMAKE_MATCH_1}")
  string(REPLACE ", " ";" parameters "${CMAKE_MATCH_2}")
  set(members "")
  set(names "")
  while(parameters)
    list(POP_FRONT parameters parameter)
    if(parameter MATCHES "^GLOBAL (const )?([a-z]+)\\* ([a-z0-9_]+)$")
      set(type "View<${CMAKE_MATCH_1}core::${CMAKE_MATCH_2}>")
      list(POP_FRONT parameters offset)
      if(NOT offset STREQUAL "ulong ${CMAKE_MATCH_3}_offset")
        message(FATAL_ERROR "${kernel}: `ulong ${CMAKE_MATCH_3}_offset` must follow `${parameter}`")
      endif()
    elseif(parameter MATCHES "^(const )?([A-Za-z0-9]+) ([a-z0-9_]+)$")
      set(type "core::${CMAKE_MATCH_2}")
      if(DEFINED file_of_${CMAKE_MATCH_2})
        list(APPEND includes "#include \"${file_of_${CMAKE_MATCH_2}}\"\n")
      endif()
    else()
      message(FATAL_ERROR "${kernel}: `${parameter}` is neither a view of integers nor a value")
    endif()
    string(APPEND members "  Parameter<${type}> ${CMAKE_MATCH_3};\n")
    list(APPEND names "${CMAKE_MATCH_3}")
  endwhile()
  list(JOIN names ", " names)
  string(APPEND structs "struct ${kernel} {
  static constexpr std::string_view kernel_name = \"${kernel}\";
  NameEachArgument named{};
${members}  [[nodiscard]] auto arguments() const { return std::tie(${names}); }
};

")
endmacro()

foreach(family IN LISTS families)
  set(structs "")
  set(includes "")
  foreach(signature IN LISTS signatures_of_${family})
    declare_kernel("${signature}")
  endforeach()
  list(REMOVE_DUPLICATES includes)
  list(JOIN includes "" includes)
  # This leaves an unchanged header alone, so that a change to a kernel's body compiles nothing again.
  file(CONFIGURE OUTPUT "${FOLDER}/kernels/${family}.hpp" @ONLY CONTENT "#pragma once

#include \"cl/prelude/host.hpp\"
#include \"host/kernel.hpp\"

namespace portakern::core {
@includes@}

// NOLINTBEGIN(readability-identifier-naming)
namespace portakern::detail::kernels {

@structs@}
// NOLINTEND(readability-identifier-naming)
")
endforeach()
