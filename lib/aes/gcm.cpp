// GCM on views: a batch, and one message as a batch of one.

#include "host/runtime.hpp"
#include "lib/aes/gcm_run.hpp"

namespace portakern {

using namespace detail;

namespace {

Verdict run_batch(const Aes& aes, Direction direction, const GcmBatch& batch, const GcmBytes& bytes,
                  const View<GcmStatus>& statuses) {
  bytes.check_batch(batch.messages, batch.tag_size, statuses);
  aes.device().runtime().check_owners(bytes.in, bytes.out, bytes.tags, bytes.given_tags, statuses);
  if (batch.messages.empty()) return {aes.device(), nullptr};
  GcmRun run(aes.key(), direction, batch.messages.size());
  run.start(batch.messages, bytes, batch.tag_size);
  Verdict verdict = run.complete();
  if (!statuses.empty()) aes.device().copy(run.statuses(), statuses);
  return verdict;
}

Verdict run_one(const Aes& aes, Direction direction, std::span<const std::uint8_t> iv,
                std::span<const std::uint8_t> aad, GcmBytes bytes) {
  check_gcm_iv(iv);
  bytes.check_whole();
  Runtime& runtime = aes.device().runtime();
  const GcmMessage message{.size = bytes.in.size(), .iv_size = iv.size(), .aad_size = aad.size()};
  bytes.ivs = runtime.send(iv);
  bytes.aad = runtime.send(aad);
  return run_batch(aes, direction, {.messages = runtime.send(std::span(&message, 1)), .tag_size = bytes.tags_size()},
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
