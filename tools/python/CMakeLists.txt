# The package is put together in the build folder's python/, where the tests import it.
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(portakern_python NB_SUPPRESS_WARNINGS ${sources})
portakern_own_target(portakern_python)
target_link_libraries(portakern_python PRIVATE portakern)
target_compile_definitions(portakern_python PRIVATE PORTAKERN_VERSION="${PROJECT_VERSION}"
                                                    $<$<BOOL:${PORTAKERN_CUDA}>:PORTAKERN_CUDA>)
# Another copy of the library, or of CUDA's runtime, may be in the same process.
target_link_options(portakern_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

set(package "${PROJECT_BINARY_DIR}/python/portakern")
set_target_properties(portakern_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}"
                                                  INSTALL_RPATH_USE_LINK_PATH ON)
foreach(file __init__.py __init__.pyi py.typed)
  configure_file(portakern/${file} "${package}/${file}" COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS portakern_python LIBRARY DESTINATION portakern)
endif()
