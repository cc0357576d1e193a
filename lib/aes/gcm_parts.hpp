#pragma once

// The arguments of a GCM call, and their checks.

#include <cstdint>
#include <span>

#include <portakern/aes_gcm.hpp>

#include "host/region.hpp"
#include "lib/aes/core.hpp"

namespace portakern::detail {

/// Each throws what a caller's wrong size deserves.
void check_gcm_iv(std::span<const std::uint8_t> iv);
void check_gcm_tag_size(std::size_t size);
void check_gcm_size(std::uint64_t size);
void check_gcm_counts(std::size_t messages, std::size_t statuses);

/// The bytes that a batch's messages point into, in either form.
template <template <class> class Bytes>
struct GcmParts {
  Bytes<const std::uint8_t> ivs{};
  Bytes<const std::uint8_t> aad{};
  Bytes<const std::uint8_t> in{};
  Bytes<std::uint8_t> out{};
  Bytes<std::uint8_t> tags{};  ///< Encryption has these, and decryption the next.
  Bytes<const std::uint8_t> given_tags{};

  [[nodiscard]] std::size_t tags_size() const { return tags.size() + given_tags.size(); }

  /// Sets what a message is judged by.
  void describe(core::GcmPlan& plan) const {
    plan.in_size = in.size();
    plan.out_size = out.size();
    plan.ivs_size = ivs.size();
    plan.aad_size = aad.size();
    plan.tags_size = tags_size();
    plan.out_minus_in = out.empty() ? far_apart : distance_between(in, out);
    plan.tags_minus_in = tags.empty() ? far_apart : distance_between(in, tags);
    plan.tags_minus_out = tags.empty() ? distance_between(out, given_tags) : distance_between(out, tags);
    plan.aad_minus_out = distance_between(out, aad);
  }

  /// For one message, which has all of these.
  void check_whole() const {
    check_gcm_tag_size(tags_size());
    check_gcm_size(in.size());
    check_in_and_out(in, out);
    check_apart("the tag", tags, {in, out});
    check_apart("the tag", given_tags, {out});
  }

  /// For a batch. Each message's own parts are judged later, since they may lie between the others'.
  template <class Messages, class Statuses>
  void check_batch(const Messages& messages, std::size_t tag_size, const Statuses& statuses) const {
    check_gcm_tag_size(tag_size);
    check_gcm_counts(messages.size(), statuses.size());
    check_apart("the list of messages", messages, {out, tags});
    check_apart("the list of statuses", statuses, {messages, ivs, aad, in, out, tags, given_tags});
  }
};

template <class T>
using Span = std::span<T>;
using GcmBytes = GcmParts<View>;
using HostGcmBytes = GcmParts<Span>;

/// Where the device says how a batch went.
struct GcmReport {
  View<std::uint8_t> statuses;    ///< One for each message.
  View<std::uint32_t> verdict{};  ///< A Verdict's word, or nothing.
  std::uint32_t first_item = 0;   ///< The verdict's number for the first message.

  void describe(core::GcmPlan& plan) const {
    plan.count = statuses.size();
    plan.reports = verdict.empty() ? 0 : 1;
    plan.first_item = first_item;
  }
};

/// Throws for a message that was not done.
[[noreturn]] void refuse_gcm_message(GcmStatus status, std::size_t message, std::size_t count);

}  // namespace portakern::detail
