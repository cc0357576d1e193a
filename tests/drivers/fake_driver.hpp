#pragma once

// This program defines some of OpenCL's functions itself. They pass the work on to PoCL, and answer as the source of
// AMD's or Intel's driver says that it would. It shows that we agree with our reading of them, and no more.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace portakern::test {

struct FakeCard {
  std::string platform{};
  std::string name{};
  unsigned vendor = 0;
  unsigned compute_units = 2;
  std::string extensions{};
  std::string board{};                    ///< As only AMD's driver tells it.
  std::optional<std::uint8_t> amd_bus{};  ///< In AMD's own topology.
  std::optional<std::uint8_t> khr_bus{};
};

FakeCard radeon();
FakeCard arc();

/// The machine that OpenCL shows while this lives, with four cards at most. Each has a platform to itself.
struct FakeMachine {
  explicit FakeMachine(std::vector<FakeCard> its_cards);
  FakeMachine(const FakeMachine&) = delete;
  FakeMachine& operator=(const FakeMachine&) = delete;
  ~FakeMachine();

  std::vector<FakeCard> cards;

  /// The next launch or write fails, and only its own event tells. Markers after it complete.
  bool fails_next_command = false;
  /// Every event stays running, until a blocking wait finds the hang.
  bool hangs = false;
  int allocation_error = 0;
  std::size_t largest_kernel_group = 1024;
  /// What profiling says that a launch took.
  std::uint64_t nanoseconds_per_group = 0;

  std::vector<std::size_t> launched_groups;
  std::uint64_t last_buffer_flags = 0;
};

}  // namespace portakern::test
