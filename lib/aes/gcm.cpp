// GCM on views: a batch, and one message.

#include <algorithm>

#include "host/runtime.hpp"
#include "lib/aes/gcm_batch.hpp"
#include "lib/aes/gcm_run.hpp"
#include "lib/aes/gcm_short.hpp"

namespace portakern {

using namespace detail;

void detail::queue_gcm_batch(const AesKey& key, Direction direction, const View<const GcmMessage>& messages,
                             const GcmBytes& bytes, std::size_t tag_size, const GcmSizes& sizes,
                             const GcmReport& report) {
  const ShortGcm short_ones(key, direction, messages.size(), sizes);
  if (sizes.longest >= short_ones.limit()) {
    GcmRun others(key, direction, report, short_ones.limit());
    others.start(messages, bytes, tag_size);
    others.complete();
  }
  if (short_ones.limit() > 0) short_ones.run(messages, bytes, tag_size, report);
}

namespace {

Verdict verdict_on(const Device& device, const View<std::uint8_t>& statuses) {
  return {device, [=](std::size_t message) {
            refuse_gcm_message(GcmStatus{device.download(statuses.subview(message, 1)).at(0)}, message,
                               statuses.size());
          }};
}

Verdict run_batch(const Aes& aes, Direction direction, const GcmBatch& batch, const GcmBytes& bytes,
                  const View<GcmStatus>& statuses) {
  const Device& device = aes.device();
  bytes.check_batch(batch.messages, batch.tag_size, statuses);
  device.runtime().check_owners(batch.messages, bytes.ivs, bytes.aad, bytes.in, bytes.out, bytes.tags, bytes.given_tags,
                                statuses);
  const std::size_t count = batch.messages.size();
  const auto own_statuses = device.allocate<std::uint8_t>(count);
  Verdict verdict = verdict_on(device, own_statuses);
  if (count == 0) return verdict;

  // Associated data that lies between the texts is counted with them.
  const std::size_t aad_size = distance_between(bytes.in, bytes.aad) == 0 ? 0 : bytes.aad.size();
  queue_gcm_batch(aes.key(), direction, batch.messages, bytes, batch.tag_size, {(bytes.out.size() + aad_size) / count},
                  {own_statuses, verdict.word()});
  if (!statuses.empty()) device.copy(own_statuses.as<GcmStatus>(), statuses);
  return verdict;
}

void run_one(const Aes& aes, Direction direction, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
             GcmBytes bytes, const GcmReport& report) {
  check_gcm_iv(iv);
  bytes.check_whole();
  Runtime& runtime = aes.device().runtime();
  runtime.check_owners(bytes.in, bytes.out, bytes.tags, bytes.given_tags);
  bytes.aad = runtime.send(aad);
  const std::size_t size = bytes.in.size() + aad.size();
  const ShortGcm short_one(aes.key(), direction, 1, {size});
  if (iv.size() == core::gcm_usual_iv_size && size < short_one.limit()) return short_one.run_single(iv, bytes, report);

  const GcmMessage message{.size = bytes.in.size(), .iv_size = iv.size(), .aad_size = aad.size()};
  bytes.ivs = runtime.send(iv);
  GcmRun run(aes.key(), direction, report);
  run.start(runtime.send(std::span(&message, 1)), bytes, bytes.tags_size());
  run.complete();
}

}  // namespace

void encrypt_gcm(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
                 const View<const std::uint8_t>& in, const View<std::uint8_t>& out, const View<std::uint8_t>& tag) {
  run_one(aes, Direction::encrypt, iv, aad, {.in = in, .out = out, .tags = tag},
          {aes.device().allocate<std::uint8_t>(1)});
}

Verdict decrypt_gcm(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
                    const View<const std::uint8_t>& in, const View<const std::uint8_t>& tag,
                    const View<std::uint8_t>& out) {
  const auto status = aes.device().allocate<std::uint8_t>(1);
  Verdict verdict = verdict_on(aes.device(), status);
  run_one(aes, Direction::decrypt, iv, aad, {.in = in, .out = out, .given_tags = tag}, {status, verdict.word()});
  return verdict;
}

Verdict encrypt_gcm(const Aes& aes, const GcmBatch& batch, const View<const std::uint8_t>& in,
                    const View<std::uint8_t>& out, const View<std::uint8_t>& tags, const View<GcmStatus>& statuses) {
  return run_batch(aes, Direction::encrypt, batch, {batch.ivs, batch.aad, in, out, tags}, statuses);
}

Verdict decrypt_gcm(const Aes& aes, const GcmBatch& batch, const View<const std::uint8_t>& in,
                    const View<const std::uint8_t>& tags, const View<std::uint8_t>& out,
                    const View<GcmStatus>& statuses) {
  return run_batch(aes, Direction::decrypt, batch, {batch.ivs, batch.aad, in, out, {}, tags}, statuses);
}

}  // namespace portakern
