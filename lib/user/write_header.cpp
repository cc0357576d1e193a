// The build runs this to write the header of a name into a file.

#include <fstream>

#include "lib/user/headers.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the build, as it should.
  return argc == 3 && std::ofstream(argv[2]) << portakern::detail::installed_kernel_header(argv[1]) << std::flush ? 0
                                                                                                                  : 1;
}
