# Sets embedded_kernels to a generated C++ file that holds every .cl file, and generated_folder to where the kernels'
# declarations are. Both are made again when a file changes.
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_LIST_DIR}/*.cl")
list(TRANSFORM kernel_files PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE kernel_paths)

set(generated_folder "${PROJECT_BINARY_DIR}/generated")
set(embedded_kernels "${generated_folder}/embedded_kernels.cpp")
list(TRANSFORM kernel_files REPLACE "cl/([^/]+)/.*" "${generated_folder}/kernels/\\1.hpp" OUTPUT_VARIABLE declarations)
list(REMOVE_DUPLICATES declarations)
add_custom_command(
  OUTPUT "${embedded_kernels}"
  BYPRODUCTS ${declarations}
  COMMAND "${CMAKE_COMMAND}" "-DFILES=${kernel_files}" "-DFOLDER=${generated_folder}" -P
          "${CMAKE_CURRENT_LIST_DIR}/declare.cmake"
  COMMAND "${CMAKE_COMMAND}" "-DFILES=${kernel_files}" "-DOUTPUT=${embedded_kernels}" -P
          "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
  DEPENDS ${kernel_paths} "${CMAKE_CURRENT_LIST_DIR}/declare.cmake" "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
  COMMENT "Embedding and declaring the kernels"
  VERBATIM)
