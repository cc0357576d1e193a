#include "tests/tools/search_checks.hpp"

namespace portakern::test {
namespace {

// Ranks talk through shared memory only. Open MPI's own leaks are not ours to find.
const std::string mpirun =
    "ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 timeout 200 mpirun --allow-run-as-root --oversubscribe --bind-to none "
    "--mca btl self,vader ";
const std::string mpi_search = "portakern-mpi " + hello_options + "--zero-bits 6 --count 50000 ";

TEST_CASE_METHOD(Folder, "MPI ranks give what one process gives, also if one has no device", "[tools]") {
  const std::string lines = hello_hits(6, 0, 50'000);
  CHECK((output_of(*this, mpirun + "-n 2 " + mpi_search + "--all") == lines));
  CHECK(output_of(*this, mpirun + "-n 3 " + mpi_search + "--checkpoint place") == first_line(lines));

  const auto result = run(mpirun + "-n 1 " + mpi_search + "--all --device abacus : -n 1 " + mpi_search +
                          "--all : -n 1 " + mpi_search + "--all --device abacus");
  CHECK((result.status == 0 && result.out == lines));
  CHECK_CONTAINS(result.err, "has failed, and the others take its work: no device matches 'abacus'");

  check_fails(*this, mpirun + "-n 2 " + mpi_search + "--device abacus", 3, "abacus");
  check_fails(*this, mpirun + "-n 2 " + mpi_search + "--from x", 2, "--from: 'x'");
}

}  // namespace
}  // namespace portakern::test
