// A GCM batch in host memory. Its messages lie anywhere, so each chunk is gathered into staging and scattered back.

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <vector>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "lib/aes/gcm_run.hpp"

namespace portakern {

using namespace detail;

namespace {

// What the device keeps for a message beside its bytes, with the record, the tag and the padding.
constexpr std::size_t message_overhead = 256;

std::size_t padded(std::size_t size) { return round_up(size, Aes::block_size); }

class HostBatchJob {
 public:
  HostBatchJob(const Aes& aes, Direction direction, const HostGcmBatch& batch, const HostGcmBytes& bytes,
               std::span<GcmStatus> statuses)
      : aes_(aes),
        encrypts_(direction == Direction::encrypt),
        batch_(batch),
        bytes_(bytes),
        statuses_(statuses),
        pipeline_(aes.device()) {
    bytes.check_batch(batch.messages, batch.tag_size, statuses);
    bytes.describe(plan_);
    plan_.count = batch.messages.size();
    plan_.encrypts = encrypts_ ? 1 : 0;
    plan_.tag_size = static_cast<std::uint32_t>(batch.tag_size);
  }

  void run() {
    std::vector<std::size_t> chunk;
    std::size_t chunk_bytes = 0;
    for (std::size_t i = 0; i < batch_.messages.size(); ++i) {
      const GcmMessage& message = batch_.messages[i];
      const std::size_t bytes = message.size + message.iv_size + message.aad_size + message_overhead;
      if (!core::gcm_is_good(plan_, i, record(i > 0 ? i - 1 : 0), record(i),
                             record(std::min(i + 1, batch_.messages.size() - 1)))) {
        note(i, GcmStatus::bad_message);
      } else if (bytes > pipeline_.chunk_size()) {
        run_alone(i);
      } else {
        if (chunk_bytes + bytes > pipeline_.chunk_size()) {
          push(std::exchange(chunk, {}));
          chunk_bytes = 0;
        }
        chunk.push_back(i);
        chunk_bytes += bytes;
      }
    }
    if (!chunk.empty()) push(chunk);
    pipeline_.finish();
    if (statuses_.empty() && first_fault_)
      refuse_gcm_message(first_fault_->second, first_fault_->first, batch_.messages.size());
  }

 private:
  [[nodiscard]] core::GcmRecord record(std::size_t index) const {
    return std::bit_cast<core::GcmRecord>(batch_.messages[index]);
  }

  void note(std::size_t index, GcmStatus status) {
    if (!statuses_.empty()) statuses_[index] = status;
    if (status != GcmStatus::done && (!first_fault_ || index < first_fault_->first)) first_fault_ = {index, status};
  }

  void run_alone(std::size_t index) {
    const GcmMessage& m = batch_.messages[index];
    const auto iv = batch_.ivs.subspan(m.iv, m.iv_size);
    const auto aad = batch_.aad.subspan(m.aad, m.aad_size);
    const auto in = bytes_.in.subspan(m.in, m.size);
    const auto out = bytes_.out.subspan(m.out, m.size);
    pipeline_.finish();  // The message has a pipeline of its own.
    try {
      if (encrypts_) {
        encrypt_gcm(aes_, iv, aad, in, out, bytes_.tags.subspan(m.tag, batch_.tag_size));
      } else {
        decrypt_gcm(aes_, iv, aad, in, bytes_.given_tags.subspan(m.tag, batch_.tag_size), out);
      }
      note(index, GcmStatus::done);
    } catch (const AuthenticationFailed&) {
      note(index, GcmStatus::wrong_tag);
    }
  }

  // The input holds the records, then each message's text, tag, IV and associated data. The output holds each
  // message's text and tag, then the statuses.
  void push(const std::vector<std::size_t>& indices) {
    std::vector<GcmMessage> packed;
    std::size_t in_size = indices.size() * sizeof(GcmMessage);
    std::size_t out_size = 0;
    for (const std::size_t index : indices) {
      const GcmMessage& m = batch_.messages[index];
      const std::size_t iv = in_size + m.size + Aes::block_size;
      packed.push_back({in_size, out_size, m.size, iv, m.iv_size, iv + m.iv_size, m.aad_size,
                        (encrypts_ ? out_size : in_size) + m.size});
      in_size = padded(iv + m.iv_size + m.aad_size);
      out_size = padded(out_size + m.size + Aes::block_size);
    }
    pipeline_.push_packed(
        in_size, [&](std::span<std::uint8_t> staging) { gather(indices, packed, staging); }, out_size + indices.size(),
        [&](auto inputs, const View<std::uint8_t>& out) { launch(indices.size(), inputs[0], out); },
        [this, indices, packed](std::span<const std::uint8_t> staging) { scatter(indices, packed, staging); });
  }

  void gather(const std::vector<std::size_t>& indices, const std::vector<GcmMessage>& packed,
              std::span<std::uint8_t> staging) const {
    std::memcpy(staging.data(), packed.data(), packed.size() * sizeof(GcmMessage));
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const GcmMessage& m = batch_.messages[indices[i]];
      std::ranges::copy(bytes_.in.subspan(m.in, m.size), staging.data() + packed[i].in);
      std::ranges::copy(batch_.ivs.subspan(m.iv, m.iv_size), staging.data() + packed[i].iv);
      std::ranges::copy(batch_.aad.subspan(m.aad, m.aad_size), staging.data() + packed[i].aad);
      if (!encrypts_)
        std::ranges::copy(bytes_.given_tags.subspan(m.tag, batch_.tag_size), staging.data() + packed[i].tag);
    }
  }

  void launch(std::size_t count, const View<const std::uint8_t>& in, const View<std::uint8_t>& output) const {
    const GcmBatch batch{in.first(count * sizeof(GcmMessage)).as<GcmMessage>(), in, in, batch_.tag_size};
    const auto out = output.first(output.size() - count);
    const auto statuses = output.subview(out.size()).as<GcmStatus>();
    static_cast<void>(encrypts_ ? encrypt_gcm(aes_, batch, in, out, out, statuses)
                                : decrypt_gcm(aes_, batch, in, in, out, statuses));
  }

  void scatter(const std::vector<std::size_t>& indices, const std::vector<GcmMessage>& packed,
               std::span<const std::uint8_t> staging) {
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const GcmMessage& m = batch_.messages[indices[i]];
      note(indices[i], GcmStatus{staging.last(indices.size())[i]});
      std::ranges::copy(staging.subspan(packed[i].out, m.size), bytes_.out.data() + m.out);
      if (encrypts_) std::ranges::copy(staging.subspan(packed[i].tag, batch_.tag_size), bytes_.tags.data() + m.tag);
    }
  }

  const Aes& aes_;
  bool encrypts_;
  const HostGcmBatch& batch_;
  HostGcmBytes bytes_;
  core::GcmPlan plan_{};
  std::span<GcmStatus> statuses_;
  std::optional<std::pair<std::size_t, GcmStatus>> first_fault_;
  Pipeline pipeline_;
};

}  // namespace

void encrypt_gcm(const Aes& aes, const HostGcmBatch& batch, std::span<const std::uint8_t> in,
                 std::span<std::uint8_t> out, std::span<std::uint8_t> tags, std::span<GcmStatus> statuses) {
  HostBatchJob(aes, Direction::encrypt, batch, {batch.ivs, batch.aad, in, out, tags}, statuses).run();
}

void decrypt_gcm(const Aes& aes, const HostGcmBatch& batch, std::span<const std::uint8_t> in,
                 std::span<const std::uint8_t> tags, std::span<std::uint8_t> out, std::span<GcmStatus> statuses) {
  HostBatchJob(aes, Direction::decrypt, batch, {batch.ivs, batch.aad, in, out, {}, tags}, statuses).run();
}

}  // namespace portakern
