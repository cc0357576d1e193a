add_custom_target(portakern_examples)

function(portakern_example name source)
  add_executable(${name} ${source})
  portakern_own_target(${name})
  target_link_libraries(${name} PRIVATE portakern::portakern ${ARGN})
  add_dependencies(portakern_examples ${name})
endfunction()

portakern_example(example-tour tour.cpp)
portakern_example(example-own-queue own_queue.cpp OpenCL::OpenCL)
if(PORTAKERN_CUDA)
  portakern_example(example-own-stream own_stream.cpp CUDA::cudart_static)
endif()
