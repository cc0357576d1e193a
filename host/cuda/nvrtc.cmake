# CMake's own CUDA::nvrtc links the driver too, and then a binary would not start without one.
if(NOT TARGET portakern::nvrtc)
  add_library(portakern::nvrtc UNKNOWN IMPORTED)
  get_target_property(portakern_nvrtc_file CUDA::nvrtc IMPORTED_LOCATION)
  set_target_properties(portakern::nvrtc PROPERTIES IMPORTED_LOCATION "${portakern_nvrtc_file}")
endif()
