find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CURL 7.62 REQUIRED)
find_package(OpenSSL 1.1.1 REQUIRED COMPONENTS Crypto)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

add_library(portakern_tools_common STATIC
  common/descriptor.cpp
  common/draft.cpp
  common/exit_status.cpp
  common/input.cpp
  common/interruption.cpp
  common/lines.cpp
  common/output.cpp
  common/permissions.cpp
  common/terminal.cpp
  common/text.cpp
  portakern/bench/aes_rows.cpp
  portakern/bench/ceiling_rows.cpp
  portakern/bench/gcm_rows.cpp
  portakern/bench/harness.cpp
  portakern/bench/hash_rows.cpp
  portakern/bench/integer_rows.cpp
  portakern/bench/limits.cpp
  portakern/bench/modular_rows.cpp
  portakern/bench/search_rows.cpp
  portakern/bench/suite.cpp
  portakern/bench/sweep_rows.cpp
  portakern/search/checkpoint.cpp
  portakern/search/job.cpp
  portakern/search/options.cpp
  probe/diagnosis.cpp
  probe/examination.cpp
  probe/redaction.cpp
  probe/report.cpp)
portakern_own_target(portakern_tools_common)
target_link_libraries(portakern_tools_common PUBLIC portakern nlohmann_json::nlohmann_json PRIVATE ${CMAKE_DL_LIBS})

add_library(portakern_mining STATIC
  portakern/mine/amoveo.cpp
  portakern/mine/board.cpp
  portakern/mine/curl.cpp
  portakern/mine/display.cpp
  portakern/mine/http.cpp
  portakern/mine/miner.cpp
  portakern/mine/stratum/client.cpp
  portakern/mine/stratum/connection.cpp
  portakern/mine/stratum/messages.cpp
  portakern/mine/stratum/session.cpp
  portakern/mine/stratum/work.cpp)
portakern_own_target(portakern_mining)
# The resolver's library has base64.
target_link_libraries(portakern_mining PUBLIC portakern_tools_common CURL::libcurl PRIVATE resolv)

function(portakern_tool target name)
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  portakern_own_target(${target})
  target_compile_definitions(${target} PRIVATE PORTAKERN_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${target} PRIVATE portakern_tools_common CLI11::CLI11)
endfunction()

portakern_tool(portakern_command portakern
  portakern/bench/bench.cpp
  portakern/calc/batch.cpp
  portakern/calc/batch_reader.cpp
  portakern/calc/calc.cpp
  portakern/calc/operations.cpp
  portakern/cipher/aes.cpp
  portakern/cipher/files.cpp
  portakern/cipher/header.cpp
  portakern/cipher/pieces.cpp
  portakern/cipher/secret.cpp
  portakern/hash/check.cpp
  portakern/hash/file_hasher.cpp
  portakern/hash/functions.cpp
  portakern/hash/hash.cpp
  portakern/hash/line_hasher.cpp
  portakern/hash/merkle.cpp
  portakern/hash/sum_list.cpp
  portakern/main.cpp
  portakern/mine/mine.cpp
  portakern/pi.cpp
  portakern/search/search.cpp)
target_link_libraries(portakern_command PRIVATE portakern_mining OpenSSL::Crypto)

portakern_tool(portakern_probe portakern-probe probe/builders.cpp probe/main.cpp)
portakern_tool(portakern_chart portakern-chart chart/main.cpp)

if(MPI_CXX_FOUND)
  portakern_tool(portakern_mpi portakern-mpi mpi/link.cpp mpi/main.cpp)
  target_link_libraries(portakern_mpi PRIVATE MPI::MPI_CXX)
endif()
