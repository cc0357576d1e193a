include("${PROJECT_SOURCE_DIR}/cl/kernels.cmake")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(portakern "${embedded_kernels}" ${sources})
add_library(portakern::portakern ALIAS portakern)

portakern_own_target(portakern)
portakern_precompile(portakern)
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
