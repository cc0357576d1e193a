find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_library(portakern_tools_common STATIC
  common/exit_status.cpp
  common/input.cpp
  common/output.cpp
  common/terminal.cpp
  common/text.cpp
  probe/diagnosis.cpp)
portakern_own_target(portakern_tools_common)
target_link_libraries(portakern_tools_common PUBLIC portakern nlohmann_json::nlohmann_json PRIVATE ${CMAKE_DL_LIBS})

add_executable(portakern_command
  portakern/aes.cpp
  portakern/bench/aes_rows.cpp
  portakern/bench/bench.cpp
  portakern/bench/ceiling_rows.cpp
  portakern/bench/harness.cpp
  portakern/bench/hash_rows.cpp
  portakern/bench/integer_rows.cpp
  portakern/bench/search_rows.cpp
  portakern/calc.cpp
  portakern/hash.cpp
  portakern/main.cpp
  portakern/pi.cpp
  portakern/search.cpp)
set_target_properties(portakern_command PROPERTIES OUTPUT_NAME portakern)

add_executable(portakern_probe probe/main.cpp)
set_target_properties(portakern_probe PROPERTIES OUTPUT_NAME portakern-probe)

foreach(tool portakern_command portakern_probe)
  portakern_own_target(${tool})
  target_compile_definitions(${tool} PRIVATE PORTAKERN_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${tool} PRIVATE portakern_tools_common CLI11::CLI11)
endforeach()
