cmake_minimum_required(VERSION 3.21)
project(portakern VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Hashing, proof-of-work search, AES and big integers on any OpenCL device")

if(PROJECT_IS_TOP_LEVEL)
  include(tests/dependencies.cmake)
endif()

option(PORTAKERN_CUDA "Build the CUDA back end" OFF)
option(PORTAKERN_TOOLS "Build the command-line tools" ${PROJECT_IS_TOP_LEVEL})
option(PORTAKERN_TESTS "Build the tests and the examples" ${portakern_can_test})
option(PORTAKERN_INSTALL "Make install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(PORTAKERN_WERROR "Treat warnings as errors" OFF)
option(PORTAKERN_PRECOMPILE "Precompile common headers, which is faster but hides a missing #include" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

find_package(fmt 9 REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
if(PORTAKERN_CUDA)
  find_package(CUDAToolkit 12.8 REQUIRED)
  include(host/cuda/nvrtc.cmake)
endif()

# What the project's own targets share, and their users never see.
function(portakern_own_target target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE fmt::fmt)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                             $<$<BOOL:${PORTAKERN_WERROR}>:-Werror>)
  endif()
endfunction()

# For a target of many files. More headers may follow.
function(portakern_precompile target)
  if(PORTAKERN_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <functional> <future> <map> <memory>
                                                <optional> <span> <string> <vector> <fmt/format.h> ${ARGN})
  endif()
endfunction()

add_subdirectory(lib)
add_subdirectory(host)

if(PORTAKERN_TOOLS OR PORTAKERN_TESTS)
  add_subdirectory(tools)
endif()
if(PORTAKERN_TESTS)
  enable_testing()
  add_subdirectory(tools/examples)
  add_subdirectory(tests)
endif()
if(PORTAKERN_INSTALL)
  add_subdirectory(tools/packaging)
endif()
