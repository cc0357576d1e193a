# Sets portakern_can_test, so that a machine without the tests' dependencies still builds the rest.
find_package(Catch2 QUIET)
find_package(OpenSSL 3 QUIET)
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(GMP QUIET IMPORTED_TARGET gmpxx)
endif()

if(Catch2_FOUND AND OpenSSL_FOUND AND GMP_FOUND)
  set(portakern_can_test ON)
else()
  set(portakern_can_test OFF)
  message(STATUS "The tests are not built: they need Catch2, OpenSSL 3, GMP and pkg-config")
endif()
