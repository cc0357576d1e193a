include("${PROJECT_SOURCE_DIR}/cl/kernels.cmake")

add_library(portakern
  "${embedded_kernels}"
  aes/blocks.cpp
  aes/ctr.cpp
  aes/gcm.cpp
  aes/gcm_host_batch.cpp
  aes/gcm_run.cpp
  aes/gcm_stream.cpp
  aes/key.cpp
  aes/secret.cpp
  aes/stream.cpp
  aes/xts.cpp
  bench/kernels.cpp
  cubehash/cubehash.cpp
  cubehash/x11.cpp
  hash/batch.cpp
  hash/function.cpp
  hash/hasher.cpp
  hash/host_batch.cpp
  hash/messages.cpp
  hash/sort.cpp
  integer/arithmetic.cpp
  integer/checks.cpp
  integer/chudnovsky.cpp
  integer/decimal.cpp
  integer/integer.cpp
  integer/limbs.cpp
  integer/literal.cpp
  integer/multiply.cpp
  integer/newton.cpp
  integer/pi.cpp
  integer/powmod.cpp
  integer/text.cpp
  integer/transform.cpp
  merkle/merkle.cpp
  modular/modular.cpp
  modular/waves.cpp
  recipes.cpp
  scan/scan.cpp
  search/candidates.cpp
  search/ledger.cpp
  search/presets.cpp
  search/programs.cpp
  search/puzzle.cpp
  search/search.cpp
  search/segment.cpp
  search/team.cpp
  sha256/sha256.cpp
  source.cpp
  verdict.cpp)
add_library(portakern::portakern ALIAS portakern)

portakern_own_target(portakern)
target_compile_features(portakern PUBLIC cxx_std_20)
target_include_directories(portakern PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
set_target_properties(portakern PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  WINDOWS_EXPORT_ALL_SYMBOLS ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
