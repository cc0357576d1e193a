// GCM on views: a batch, and one message as a batch of one.

#include "host/region.hpp"
#include "host/runtime.hpp"
#include "lib/aes/gcm_run.hpp"

namespace portakern {

using namespace detail;

namespace {

Verdict run_batch(const Aes& aes, Direction direction, const GcmBatch& batch, const GcmBytes& bytes,
                  const View<GcmStatus>& statuses) {
  check_gcm_tag_size(batch.tag_size);
  check_gcm_counts(batch.messages.size(), statuses.size());
  for (const Region& region :
       {bytes.in.region(), bytes.out.region(), bytes.tags.region(), bytes.given_tags.region(), statuses.region()}) {
    aes.device().runtime().check_owner(region);  // Before any output is written.
  }
  if (batch.messages.empty()) return {aes.device(), nullptr};
  GcmRun run(aes.key(), batch.messages.size());
  run.start(batch.messages, bytes, batch.tag_size);
  Verdict verdict = run.complete(direction);
  if (!statuses.empty()) aes.device().copy(run.statuses(), statuses);
  return verdict;
}

Verdict run_one(const Aes& aes, Direction direction, std::span<const std::uint8_t> iv,
                std::span<const std::uint8_t> aad, GcmBytes bytes) {
  check_gcm_iv(iv);
  check_gcm_size(bytes.in.size());
  check_in_and_out(bytes.in, bytes.out);
  if (overlap_of((bytes.tags.empty() ? bytes.given_tags : View<const std::uint8_t>(bytes.tags)).region(),
                 bytes.out.region()) != Overlap::none) {
    throw BadArgument("the tag lies in the output; keep them apart");
  }
  Runtime& runtime = aes.device().runtime();
  const GcmMessage message{.size = bytes.in.size(), .iv_size = iv.size(), .aad_size = aad.size()};
  bytes.ivs = runtime.send(iv);
  bytes.aad = runtime.send(aad);
  return run_batch(
      aes, direction,
      {.messages = runtime.send(std::span(&message, 1)), .tag_size = bytes.tags.size() + bytes.given_tags.size()},
      bytes, {});
}

}  // namespace

void encrypt_gcm(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
                 const View<const std::uint8_t>& in, const View<std::uint8_t>& out, const View<std::uint8_t>& tag) {
  static_cast<void>(run_one(aes, Direction::encrypt, iv, aad, {.in = in, .out = out, .tags = tag}));  // All is checked.
}

Verdict decrypt_gcm(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
                    const View<const std::uint8_t>& in, const View<const std::uint8_t>& tag,
                    const View<std::uint8_t>& out) {
  return run_one(aes, Direction::decrypt, iv, aad, {.in = in, .out = out, .given_tags = tag});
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
