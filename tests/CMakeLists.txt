include(dependencies.cmake)
if(NOT portakern_can_test)
  message(FATAL_ERROR "The tests need Catch2, OpenSSL 3, GMP and pkg-config. tools/test installs them.")
endif()

add_library(portakern_test_support STATIC support/aes.cpp support/fixtures.cpp support/jobs.cpp support/oracles.cpp
                                          support/plain_hashes.cpp support/simulator.cpp support/test_backend.cpp)
target_link_libraries(portakern_test_support PUBLIC portakern PRIVATE OpenSSL::Crypto)

add_executable(portakern-test-child host/child.cpp)
target_link_libraries(portakern-test-child PRIVATE portakern_test_support)

add_executable(portakern-write-sources portability/write_sources.cpp)
target_link_libraries(portakern-write-sources PRIVATE portakern)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER test_sources EXCLUDE REGEX "/drivers_test.cpp$")
if(NOT PORTAKERN_CUDA)
  list(FILTER test_sources EXCLUDE REGEX "/cuda_test.cpp$")
endif()
add_executable(portakern-tests support/gate.cpp support/line_server.cpp support/loopback_server.cpp
                               support/stratum_pool.cpp support/vectors.cpp ${test_sources})
target_link_libraries(portakern-tests PRIVATE portakern_test_support portakern_mining Catch2::Catch2WithMain
                                              OpenCL::OpenCL OpenSSL::SSL PkgConfig::GMP)
add_dependencies(portakern-tests portakern_command portakern_probe portakern_chart portakern-test-child portakern_examples)

# Preloaded into the commands, and so also into a driver's linker, which has no sanitizer.
foreach(lack threads unnamed_files)
  add_library(without_${lack} MODULE tools/without_${lack}.cpp)
  set_target_properties(without_${lack} PROPERTIES PREFIX "" UNITY_BUILD OFF
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  target_compile_options(without_${lack} PRIVATE -fno-sanitize=all)
  target_link_options(without_${lack} PRIVATE -fno-sanitize=all)
  target_compile_features(without_${lack} PRIVATE cxx_std_20)
  add_dependencies(portakern-tests without_${lack})
endforeach()

add_subdirectory(releases)

if(PORTAKERN_CUDA)
  target_compile_definitions(portakern-tests PRIVATE PORTAKERN_CUDA)
  target_link_libraries(portakern-tests PRIVATE CUDA::cudart_static)
endif()

# The tests of threads alone, so that a build for ThreadSanitizer is short.
add_executable(portakern-thread-tests EXCLUDE_FROM_ALL host/threads_test.cpp)
target_link_libraries(portakern-thread-tests PRIVATE portakern_test_support Catch2::Catch2WithMain)

# A program of its own, since it replaces OpenCL's functions.
add_executable(portakern-driver-tests drivers/drivers_test.cpp drivers/fake_driver.cpp)
target_link_libraries(portakern-driver-tests PRIVATE portakern_test_support Catch2::Catch2WithMain OpenCL::OpenCL
                                                     ${CMAKE_DL_LIBS})

if(TARGET portakern_mpi)
  add_dependencies(portakern-tests portakern_mpi)
else()
  set_source_files_properties(tools/mpi_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

foreach(target portakern_test_support portakern-test-child portakern-write-sources portakern-thread-tests
               portakern-driver-tests portakern-tests)
  portakern_own_target(${target})
endforeach()
# It takes kernel files into a class, after which no other file of its folder could include them.
set_source_files_properties(lib/contract_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The kernels do the work of these tests, and optimising them takes longer than running them.
target_compile_options(portakern-tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)

include(Catch)
# The others wait for this one, or those that run side by side would each compile the same programs.
set(first_test "every program passes its known answer")
add_test(NAME ${first_test} COMMAND portakern-tests "[every-program]")
set_tests_properties(${first_test} PROPERTIES TIMEOUT 600)
if(PORTAKERN_CUDA)
  catch_discover_tests(portakern-tests TEST_SPEC "[nvrtc]" PROPERTIES TIMEOUT 600)
endif()
catch_discover_tests(portakern-driver-tests PROPERTIES TIMEOUT 600)
catch_discover_tests(portakern-tests TEST_SPEC "~[.]~[nvrtc]~[every-program]" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
                     PROPERTIES DEPENDS ${first_test} TIMEOUT 600
                                SKIP_REGULAR_EXPRESSION "skipped:.(PORTAKERN_VECTORS|python3)")

if(PORTAKERN_PYTHON)
  add_test(NAME pytest COMMAND "${Python_EXECUTABLE}" -B -m pytest --quiet WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(pytest PROPERTIES DEPENDS ${first_test} TIMEOUT 900 COST 100 ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTHONDONTWRITEBYTECODE=1")
endif()
