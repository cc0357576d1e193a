set(CMAKE_UNITY_BUILD OFF) # Each program is one file, and stays under this folder's .clang-tidy.

# Each program sees what a user's program sees: the public headers, and none of the project's own flags.
file(GLOB programs CONFIGURE_DEPENDS */program.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program PARENT_PATH folder)
  cmake_path(GET folder FILENAME release)
  add_executable(release-${release} "${program}")
  target_link_libraries(release-${release} PRIVATE portakern::portakern OpenCL::OpenCL)
  target_compile_options(release-${release} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
  if(PORTAKERN_CUDA)
    target_compile_definitions(release-${release} PRIVATE WITH_CUDA)
    target_link_libraries(release-${release} PRIVATE CUDA::cudart_static)
  endif()
  add_dependencies(portakern-tests release-${release})
endforeach()

enable_language(C)
file(GLOB programs CONFIGURE_DEPENDS */c_program.c)
foreach(program IN LISTS programs)
  cmake_path(GET program PARENT_PATH folder)
  cmake_path(GET folder FILENAME release)
  add_executable(release-${release}-c "${program}")
  # Linked as C++, for the sanitizers' sake.
  set_target_properties(release-${release}-c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
  target_link_libraries(release-${release}-c PRIVATE portakern::c OpenCL::OpenCL)
  add_dependencies(portakern-tests release-${release}-c)
endforeach()
