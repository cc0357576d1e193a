#include "lib/aes/gcm_host_job.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "host/arithmetic.hpp"

namespace portakern::detail {
namespace {

// What the device may keep for a message beside its bytes, with the record, the tag and the padding.
constexpr std::size_t message_overhead = 256;

std::size_t padded(std::size_t size) { return round_up(size, Aes::block_size); }

}  // namespace

HostGcmJob::Chunk HostGcmJob::Chunk::emptied() && {
  indices.clear();
  messages.clear();
  records.clear();
  return {std::move(indices), std::move(messages), std::move(records)};
}

HostGcmJob::HostGcmJob(const Aes& aes, Direction direction, std::size_t tag_size, std::span<GcmStatus> statuses)
    : aes_(aes), direction_(direction), tag_size_(tag_size), statuses_(statuses), pipeline_(aes.device()) {}

void HostGcmJob::add(std::size_t index, const HostGcmBytes& bytes) {
  const std::size_t size = bytes.in.size();
  const std::size_t own_room = size + bytes.ivs.size() + message_overhead;
  if (own_room + bytes.aad.size() > chunk_size_) return run_alone(index, bytes);
  const auto shares_aad = [&] {
    return !chunk_.messages.empty() && chunk_.messages.back().aad.data() == bytes.aad.data() &&
           chunk_.messages.back().aad.size() == bytes.aad.size();
  };
  const std::size_t used = chunk_.in_size + chunk_.messages.size() * message_overhead;
  if (used + own_room + (shares_aad() ? 0 : bytes.aad.size()) > chunk_size_) push();

  const std::size_t iv = chunk_.in_size + size + Aes::block_size;
  const std::size_t end = iv + bytes.ivs.size();
  const bool shares = shares_aad();
  chunk_.records.push_back({chunk_.in_size, chunk_.out_size, size, iv, bytes.ivs.size(),
                            shares ? chunk_.records.back().aad : end, bytes.aad.size(),
                            (direction_ == Direction::encrypt ? chunk_.out_size : chunk_.in_size) + size});
  chunk_.indices.push_back(index);
  chunk_.messages.push_back(bytes);
  chunk_.in_size = padded(end + (shares ? 0 : bytes.aad.size()));
  chunk_.out_size = padded(chunk_.out_size + size + Aes::block_size);
  chunk_.sum_of_sizes += size + (shares ? 0 : bytes.aad.size());
  const bool has_usual_iv = bytes.ivs.size() == core::gcm_usual_iv_size;
  chunk_.longest = std::max(chunk_.longest, has_usual_iv ? size + bytes.aad.size() : GcmSizes().longest);
}

void HostGcmJob::note(std::size_t index, GcmStatus status) {
  if (!statuses_.empty()) {
    statuses_[index] = status;
  } else if (status != GcmStatus::done && (!first_fault_ || index < first_fault_->index)) {
    first_fault_ = {index, status};
  }
}

std::optional<HostGcmJob::Fault> HostGcmJob::finish() {
  push();
  pipeline_.finish();
  return first_fault_;
}

// In pieces, and so with two passes to decrypt it.
void HostGcmJob::run_alone(std::size_t index, const HostGcmBytes& bytes) {
  pipeline_.finish();  // The message has a pipeline of its own.
  try {
    if (direction_ == Direction::encrypt) {
      GcmEncryptor encryptor(aes_, bytes.ivs, bytes.aad);
      encryptor.update(bytes.in, bytes.out);
      encryptor.finish(bytes.tags);
    } else {
      GcmDecryptor decryptor(aes_, bytes.ivs, bytes.aad);
      decryptor.authenticate(bytes.in);
      decryptor.verify(bytes.given_tags);
      decryptor.update(bytes.in, bytes.out);
      decryptor.finish();
    }
    note(index, GcmStatus::done);
  } catch (const AuthenticationFailed&) {
    std::ranges::fill(bytes.out, 0);
    note(index, GcmStatus::wrong_tag);
  }
}

void HostGcmJob::push() {
  const std::size_t count = chunk_.records.size();
  if (count == 0) return;
  const auto chunk = std::make_shared<Chunk>(std::exchange(chunk_, std::exchange(spare_, {})));
  pipeline_.push_packed(
      count * sizeof(GcmMessage) + chunk->in_size, [&](std::span<std::uint8_t> staging) { gather(*chunk, staging); },
      chunk->out_size + count,
      [&](auto inputs, const View<std::uint8_t>& output) { launch(*chunk, inputs[0], output); },
      [this, chunk](std::span<const std::uint8_t> staging) {
        scatter(*chunk, staging);
        spare_ = std::move(*chunk).emptied();
      });
}

void HostGcmJob::gather(const Chunk& chunk, std::span<std::uint8_t> staging) {
  std::uint8_t* const to = staging.last(chunk.in_size).data();
  pipeline_.crew().share(chunk.records.size(), staging.size(), [&](std::size_t i, std::size_t end) {
    std::memcpy(&staging[i * sizeof(GcmMessage)], &chunk.records[i], (end - i) * sizeof(GcmMessage));
    for (; i < end; ++i) {
      const GcmMessage& record = chunk.records[i];
      std::ranges::copy(chunk.messages[i].in, to + record.in);
      std::ranges::copy(chunk.messages[i].given_tags, to + record.in + record.size);
      std::ranges::copy(chunk.messages[i].ivs, to + record.iv);
      if (record.aad > record.iv) std::ranges::copy(chunk.messages[i].aad, to + record.aad);
    }
  });
}

void HostGcmJob::launch(const Chunk& chunk, const View<const std::uint8_t>& input,
                        const View<std::uint8_t>& output) const {
  const std::size_t count = chunk.records.size();
  const auto in = input.subview(count * sizeof(GcmMessage));
  GcmBytes bytes{in, in, in, output.first(chunk.out_size)};
  if (direction_ == Direction::encrypt) {
    bytes.tags = bytes.out;
  } else {
    bytes.given_tags = in;
  }
  queue_gcm_batch(aes_.key(), direction_, input.first(count * sizeof(GcmMessage)).as<GcmMessage>(), bytes, tag_size_,
                  {chunk.sum_of_sizes / count, chunk.longest}, {output.subview(chunk.out_size)});
}

void HostGcmJob::scatter(const Chunk& chunk, std::span<const std::uint8_t> staging) {
  pipeline_.crew().share(chunk.records.size(), staging.size(), [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      const HostGcmBytes& message = chunk.messages[i];
      const std::uint8_t* const text = &staging[chunk.records[i].out];
      std::copy_n(text, message.out.size(), message.out.begin());
      std::copy_n(text + message.out.size(), message.tags.size(), message.tags.begin());
    }
  });
  for (std::size_t i = 0; i < chunk.indices.size(); ++i) note(chunk.indices[i], GcmStatus{staging[chunk.out_size + i]});
}

}  // namespace portakern::detail
