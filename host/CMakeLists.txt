target_sources(portakern PRIVATE
  abilities.cpp
  binary_cache.cpp
  choice.cpp
  context.cpp
  crew.cpp
  device.cpp
  discovery.cpp
  opencl/adoption.cpp
  opencl/api.cpp
  opencl/backend.cpp
  opencl/discovery.cpp
  opencl/driver.cpp
  opencl/queue.cpp
  opencl/vendors.cpp
  opening.cpp
  parallel.cpp
  pipeline.cpp
  pool.cpp
  process.cpp
  program.cpp
  region.cpp
  runtime.cpp
  settings.cpp
  sharing.cpp
  staging.cpp
  watch.cpp)
target_include_directories(portakern PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(portakern PRIVATE OpenCL::OpenCL Threads::Threads)

if(PORTAKERN_CUDA)
  target_sources(portakern PRIVATE cuda/adoption.cpp cuda/api.cpp cuda/backend.cpp cuda/compiler.cpp cuda/discovery.cpp
                                   cuda/queue.cpp)
  target_compile_definitions(portakern PRIVATE PORTAKERN_CUDA)
  # The static runtime opens the driver itself, so a binary also starts where there is none.
  target_link_libraries(portakern PRIVATE CUDA::cudart_static portakern::nvrtc)
endif()
portakern_join_by_folder(portakern)
