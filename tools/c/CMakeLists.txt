add_library(portakern_c SHARED aes.cpp hashes.cpp info.cpp modular.cpp runtime.cpp status.cpp)
add_library(portakern::c ALIAS portakern_c)
portakern_own_target(portakern_c)
target_link_libraries(portakern_c PRIVATE portakern)
target_include_directories(portakern_c PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_definitions(portakern_c PRIVATE PORTAKERN_VERSION="${PROJECT_VERSION}"
                                               $<$<BOOL:${PORTAKERN_CUDA}>:PORTAKERN_CUDA>)
target_link_options(portakern_c PRIVATE
  "$<IF:$<PLATFORM_ID:Darwin>,LINKER:-exported_symbol$<COMMA>_pk_*,LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>")
# Its structs and functions never change, so neither does the version of its name.
set_target_properties(portakern_c PROPERTIES OUTPUT_NAME portakern-c EXPORT_NAME c SOVERSION 0)
