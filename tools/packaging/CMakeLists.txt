include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
get_target_property(library_type portakern TYPE)
string(COMPARE EQUAL "${library_type}" STATIC_LIBRARY is_static)

install(TARGETS portakern EXPORT portakern-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/host/include/" "${PROJECT_SOURCE_DIR}/lib/include/"
                  "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" TYPE DOC)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" TYPE DOC)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/tools/examples" DESTINATION "${CMAKE_INSTALL_DOCDIR}/tools"
        PATTERN CMakeLists.txt EXCLUDE)

if(TARGET portakern_command)
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(portakern_command portakern_probe PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  set_target_properties(portakern portakern_command portakern_probe PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS portakern_command portakern_probe)
endif()
# Only on request (--component mpi), so that the packages do not depend on MPI.
if(TARGET portakern_mpi)
  set_target_properties(portakern_mpi PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS portakern_mpi COMPONENT mpi EXCLUDE_FROM_ALL)
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/portakern")
install(EXPORT portakern-targets NAMESPACE portakern:: DESTINATION "${package_folder}")
configure_file(portakern-config.cmake.in portakern-config.cmake @ONLY)
# A program written against one release works with every later one.
write_basic_package_version_file(portakern-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/portakern-config.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/portakern-config-version.cmake"
              "${PROJECT_SOURCE_DIR}/host/cuda/nvrtc.cmake"
        DESTINATION "${package_folder}")

# Users of a static library link what it links.
if(is_static)
  set(pc_libraries "-lfmt -lOpenCL -pthread")
  if(PORTAKERN_CUDA)
    string(APPEND pc_libraries " -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -lnvrtc -ldl -lrt")
  endif()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libfmt-dev, ocl-icd-opencl-dev")
endif()
file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(portakern.pc.in portakern.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/portakern.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(TARGET portakern_c)
  set_target_properties(portakern_c PROPERTIES INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS portakern_c EXPORT portakern-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/tools/c/include/" TYPE INCLUDE)
  configure_file(portakern-c.pc.in portakern-c.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/portakern-c.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "portakern maintainers")
  set(CPACK_PACKAGE_DESCRIPTION "A C++20 library and command line whose kernels are written once, for any OpenCL device.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
  include(CPack)
endif()
