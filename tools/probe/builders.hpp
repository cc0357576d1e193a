#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

namespace portakern::tools {

/// Child processes that build every program for the devices of a spec, and so fill the caches for the self-test.
/// Threads would not do, since drivers compile one program at a time in a process. What fails there, the self-test
/// meets again.
class Builders {
 public:
  /// Before the first use of a driver, which would not survive the fork.
  explicit Builders(const std::string& spec);
  Builders(const Builders&) = delete;
  Builders& operator=(const Builders&) = delete;
  /// Ends those that still run.
  ~Builders();

  [[nodiscard]] bool are_done();

 private:
  std::vector<pid_t> running_;
};

}  // namespace portakern::tools
