#pragma once

#include <portakern/hash.hpp>

#include "lib/hash/plan.hpp"

namespace portakern::detail {

inline constexpr std::size_t words_per_job = sizeof(core::HashJob) / sizeof(std::uint64_t);

/// A batch's messages as core::HashJobs, roughly the longest first. The long ones lead.
struct SortedJobs {
  View<std::uint64_t> jobs;
  View<std::uint32_t> counts;  ///< Of each bucket, and then the size of the longest short message.
};

SortedJobs sort_jobs(const Device& device, const HashPlan& plan, const Messages::Parts& messages,
                     const core::HashLayout& layout, const Verdict& verdict);

}  // namespace portakern::detail
