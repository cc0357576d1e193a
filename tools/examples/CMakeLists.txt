enable_language(C)
add_custom_target(portakern_examples)

function(portakern_example name source)
  add_executable(${name} ${source})
  portakern_own_target(${name})
  if(source MATCHES "\\.c$")
    # Linked as C++, for the sanitizers' sake. tests/consumer links as C.
    set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
    target_link_libraries(${name} PRIVATE portakern::c)
  else()
    target_link_libraries(${name} PRIVATE portakern::portakern ${ARGN})
  endif()
  add_dependencies(portakern_examples ${name})
endfunction()

portakern_example(example-own-queue own_queue.cpp OpenCL::OpenCL)
portakern_example(example-two-queues two_queues.cpp)
portakern_example(example-queued queued.c)
if(PORTAKERN_CUDA)
  portakern_example(example-own-stream own_stream.cpp CUDA::cudart_static)
  # As a user would build it, with nvcc alone.
  set(program "${PROJECT_BINARY_DIR}/bin/example-own-kernel")
  add_custom_command(OUTPUT "${program}" DEPENDS own_kernel.cu portakern_kernel_headers portakern-write-header
                     COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -Werror all-warnings "-I${PROJECT_BINARY_DIR}/include"
                             "${CMAKE_CURRENT_SOURCE_DIR}/own_kernel.cu" -o "${program}")
  add_custom_target(example_own_kernel DEPENDS "${program}")
  add_dependencies(portakern_examples example_own_kernel)
endif()

# A page of the manual has one block of C or C++ at most, which is a whole program.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  file(READ "${page}" text)
  if(text MATCHES "```(c|cpp)\n([^`]*)```")
    get_filename_component(name "${page}" NAME_WE)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.${CMAKE_MATCH_1}")
    file(CONFIGURE OUTPUT "${source}" CONTENT "@CMAKE_MATCH_2@" @ONLY)
    portakern_example(example-${name} "${source}" OpenCL::OpenCL)
  endif()
endforeach()
