include("${PROJECT_SOURCE_DIR}/cl/kernels.cmake")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/write_header.cpp$")
add_library(portakern "${embedded_kernels}" ${sources})
add_library(portakern::portakern ALIAS portakern)

portakern_own_target(portakern)
target_compile_features(portakern PUBLIC cxx_std_20)
target_include_directories(portakern PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                     PRIVATE "${generated_folder}")

# libc++ hides std::stop_token before version 20, and the public headers use it.
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#include <version>\nstatic_assert(_LIBCPP_VERSION < 200000, \"\"); int main() {}"
                          PORTAKERN_HAS_OLD_LIBCXX)
target_compile_options(portakern PUBLIC $<$<BOOL:${PORTAKERN_HAS_OLD_LIBCXX}>:-fexperimental-library>)

set_target_properties(portakern PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  WINDOWS_EXPORT_ALL_SYMBOLS ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The headers for users' own kernels.
add_executable(portakern-write-header user/write_header.cpp)
portakern_own_target(portakern-write-header)
target_link_libraries(portakern-write-header PRIVATE portakern)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/portakern/cl")
foreach(name sha256 blake3 keccak aes montgomery)
  set(header "${PROJECT_BINARY_DIR}/include/portakern/cl/${name}.h")
  add_custom_command(OUTPUT "${header}" COMMAND portakern-write-header ${name} "${header}" DEPENDS portakern-write-header)
  list(APPEND kernel_headers "${header}")
endforeach()
add_custom_target(portakern_kernel_headers ALL DEPENDS ${kernel_headers})
target_include_directories(portakern INTERFACE "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
