#pragma once

#include <portakern/hash.hpp>

#include "host/program.hpp"
#include "lib/hash/plan.hpp"

namespace portakern::detail {

inline constexpr std::size_t words_per_job = sizeof(core::HashJob) / sizeof(std::uint64_t);

/// Judges a batch's messages, and sorts them by length.
class Sorter {
 public:
  /// Queues the count. The arguments outlive this object.
  Sorter(Program program, const HashPlan& plan, const Messages::Parts& messages, const Verdict& verdict);

  /// Of each bucket, and then the size of the longest short message.
  [[nodiscard]] View<std::uint32_t> counts() const { return tallies_.first(core::length_buckets + 1); }
  /// The messages as core::HashJobs, roughly the longest first. The long ones lead.
  [[nodiscard]] View<std::uint64_t> sorted_jobs() const;

 private:
  Program program_;
  const HashPlan& plan_;
  const Messages::Parts& messages_;
  core::HashLayout layout_;
  std::uint32_t longest_short_;
  View<std::uint32_t> tallies_;
};

/// Zeros the digests of the null messages. The program is that of the sort.
void clear_nulls(const Program& program, const HashPlan& plan, const Messages::Parts& messages,
                 const View<std::uint8_t>& digests);

}  // namespace portakern::detail
