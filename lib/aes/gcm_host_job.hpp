#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "host/pipeline.hpp"
#include "lib/aes/gcm_batch.hpp"

namespace portakern::detail {

/// GCM messages in host memory. They lie anywhere, so each chunk is gathered into staging and scattered back.
class HostGcmJob {
 public:
  /// `statuses` is empty, or has a place for each index.
  HostGcmJob(const Aes& aes, Direction direction, std::size_t tag_size, std::span<GcmStatus> statuses = {});

  /// A good message, which is all of `bytes`. Those are in use until finish() returns.
  void add(std::size_t index, const HostGcmBytes& bytes);
  /// For a message that is not added.
  void note(std::size_t index, GcmStatus status);

  struct Fault {
    std::size_t index;
    GcmStatus status;
  };
  /// Without `statuses`, returns the first message that was not done.
  [[nodiscard]] std::optional<Fault> finish();

 private:
  // The input holds the records, then each message's text, tag, IV and associated data. The output holds each
  // message's text and tag, then the statuses. The records' places in the input count from the first text.
  struct Chunk {
    std::vector<std::size_t> indices;
    std::vector<HostGcmBytes> messages;
    std::vector<GcmMessage> records;
    std::size_t in_size = 0;
    std::size_t out_size = 0;
    std::size_t sum_of_sizes = 0;
    std::size_t longest = 0;

    /// Takes the lists' memory.
    [[nodiscard]] Chunk emptied() &&;
  };

  void run_alone(std::size_t index, const HostGcmBytes& bytes);
  void push();
  void gather(const Chunk& chunk, std::span<std::uint8_t> staging);
  void launch(const Chunk& chunk, const View<const std::uint8_t>& input, const View<std::uint8_t>& output) const;
  void scatter(const Chunk& chunk, std::span<const std::uint8_t> staging);

  const Aes& aes_;
  Direction direction_;
  std::size_t tag_size_;
  std::span<GcmStatus> statuses_;
  std::optional<Fault> first_fault_;
  Chunk chunk_;
  Chunk spare_;  // For small messages, mapping fresh memory for the lists takes longer than all the other work.
  Pipeline pipeline_;
  std::size_t chunk_size_ = pipeline_.chunk_size();
};

}  // namespace portakern::detail
