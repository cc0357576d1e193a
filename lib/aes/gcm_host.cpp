// GCM on host spans: a batch, and one message.

#include <algorithm>
#include <bit>

#include "lib/aes/gcm_host_job.hpp"

namespace portakern {

using namespace detail;

namespace {

void run_batch(const Aes& aes, Direction direction, const HostGcmBatch& batch, const HostGcmBytes& bytes,
               std::span<GcmStatus> statuses) {
  bytes.check_batch(batch.messages, batch.tag_size, statuses);
  const bool encrypts = direction == Direction::encrypt;
  const std::size_t count = batch.messages.size();
  core::GcmPlan plan{};
  bytes.describe(plan);
  plan.count = count;
  plan.encrypts = encrypts ? 1 : 0;
  plan.tag_size = static_cast<std::uint32_t>(batch.tag_size);
  const auto record = [&](std::size_t index) { return std::bit_cast<core::GcmRecord>(batch.messages[index]); };

  HostGcmJob job(aes, direction, batch.tag_size, statuses);
  for (std::size_t i = 0; i < count; ++i) {
    if (!core::gcm_is_good(plan, i, record(i > 0 ? i - 1 : 0), record(i), record(std::min(i + 1, count - 1)))) {
      job.note(i, GcmStatus::bad_message);
      continue;
    }
    const GcmMessage& m = batch.messages[i];
    job.add(i,
            {bytes.ivs.subspan(m.iv, m.iv_size), bytes.aad.subspan(m.aad, m.aad_size), bytes.in.subspan(m.in, m.size),
             bytes.out.subspan(m.out, m.size), encrypts ? bytes.tags.subspan(m.tag, batch.tag_size) : bytes.tags,
             encrypts ? bytes.given_tags : bytes.given_tags.subspan(m.tag, batch.tag_size)});
  }
  if (const auto fault = job.finish()) refuse_gcm_message(fault->status, fault->index, count);
}

void run_one(const Aes& aes, Direction direction, const HostGcmBytes& bytes) {
  bytes.check_whole();
  check_gcm_iv(bytes.ivs);
  HostGcmJob job(aes, direction, bytes.tags_size());
  job.add(0, bytes);
  if (const auto fault = job.finish()) refuse_gcm_message(fault->status, 0, 1);
}

}  // namespace

void encrypt_gcm(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
                 std::span<const std::uint8_t> in, std::span<std::uint8_t> out, std::span<std::uint8_t> tag) {
  run_one(aes, Direction::encrypt, {iv, aad, in, out, tag});
}

void decrypt_gcm(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
                 std::span<const std::uint8_t> in, std::span<const std::uint8_t> tag, std::span<std::uint8_t> out) {
  run_one(aes, Direction::decrypt, {iv, aad, in, out, {}, tag});
}

void encrypt_gcm(const Aes& aes, const HostGcmBatch& batch, std::span<const std::uint8_t> in,
                 std::span<std::uint8_t> out, std::span<std::uint8_t> tags, std::span<GcmStatus> statuses) {
  run_batch(aes, Direction::encrypt, batch, {batch.ivs, batch.aad, in, out, tags}, statuses);
}

void decrypt_gcm(const Aes& aes, const HostGcmBatch& batch, std::span<const std::uint8_t> in,
                 std::span<const std::uint8_t> tags, std::span<std::uint8_t> out, std::span<GcmStatus> statuses) {
  run_batch(aes, Direction::decrypt, batch, {batch.ivs, batch.aad, in, out, {}, tags}, statuses);
}

}  // namespace portakern
