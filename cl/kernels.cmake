# Sets embedded_kernels to a generated C++ file that holds every .cl file, and is made again when one changes.
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_CURRENT_LIST_DIR}/*.cl")
list(TRANSFORM kernel_files PREPEND "${CMAKE_CURRENT_LIST_DIR}/" OUTPUT_VARIABLE kernel_paths)

set(embedded_kernels "${CMAKE_CURRENT_BINARY_DIR}/embedded_kernels.cpp")
add_custom_command(
  OUTPUT "${embedded_kernels}"
  COMMAND "${CMAKE_COMMAND}" "-DFILES=${kernel_files}" "-DOUTPUT=${embedded_kernels}" -P
          "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
  DEPENDS ${kernel_paths} "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
  COMMENT "Embedding the kernels"
  VERBATIM)
