// GCM on one message in pieces.

#include <utility>

#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "host/runtime.hpp"
#include "lib/aes/gcm_run.hpp"
#include "lib/aes/pieces.hpp"

namespace portakern {

using namespace detail;

class detail::GcmStream {
 public:
  GcmStream(const Aes& aes, Direction direction, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad)
      : aes_(aes),
        direction_(direction),
        aad_size_(aad.size()),
        verdict_(device(), [](std::size_t) { refuse_gcm_message(GcmStatus::wrong_tag, 0, 1); }),
        run_(aes.key(), direction, {device().allocate<std::uint8_t>(1), verdict_.word()}) {
    check_gcm_iv(iv);
    Runtime& runtime = device().runtime();
    const GcmMessage message{.iv_size = iv.size(), .aad_size = aad.size()};
    run_.start(runtime.send(std::span(&message, 1)), {.ivs = runtime.send(iv), .aad = runtime.send(aad)}, 0);
  }

  [[nodiscard]] const Device& device() const { return aes_.device(); }
  [[nodiscard]] std::uint64_t size() const {
    intact_.check();
    return size_;
  }

  /// In either form. With an empty `out`, it only hashes.
  template <class In, class Out>
  void take(const In& in, const Out& out) {
    intact_.check();
    device().runtime().check_owners(in, out);
    check_gcm_size(size_ + in.size());
    intact_.change([&] { advance(in, out); });
  }

  Verdict finish(const GcmBytes& tag) {
    device().runtime().check_owners(tag.tags);
    intact_.change([&] {
      run_.end_with(size_, aad_size_, tag);
      run_.finish();
    });
    return verdict_;
  }

 private:
  void advance(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) {
    if (in.empty()) return;
    run_.continue_with(size_, in, out);
    if (direction_ == Direction::decrypt) run_.hash_text();
    run_.crypt();
    if (direction_ == Direction::encrypt) run_.hash_text();
    size_ += in.size();
  }

  void advance(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) {
    stream_records(device(), in, out, Aes::block_size,
                   [&](std::size_t, const auto& chunk_in, const auto& chunk_out) { advance(chunk_in, chunk_out); });
  }

  Intact intact_;
  Aes aes_;
  Direction direction_;
  std::uint64_t aad_size_;
  std::uint64_t size_ = 0;
  Verdict verdict_;
  GcmRun run_;
};

GcmEncryptor::GcmEncryptor(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad)
    : stream_(std::make_unique<GcmStream>(aes, Direction::encrypt, iv, aad)) {}
GcmEncryptor::GcmEncryptor(GcmEncryptor&&) noexcept = default;
GcmEncryptor& GcmEncryptor::operator=(GcmEncryptor&&) noexcept = default;
GcmEncryptor::~GcmEncryptor() = default;

void GcmEncryptor::update(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) {
  check_in_and_out(in, out);
  still_open(stream_).take(in, out);
}

void GcmEncryptor::update(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) {
  check_in_and_out(in, out);
  still_open(stream_).take(in, out);
}

void GcmEncryptor::finish(const View<std::uint8_t>& tag) {
  check_gcm_tag_size(tag.size());
  static_cast<void>(still_open(stream_).finish({.tags = tag}));
  stream_ = nullptr;
}

void GcmEncryptor::finish(std::span<std::uint8_t> tag) {
  const Device device = still_open(stream_).device();
  const auto on_device = device.allocate<std::uint8_t>(tag.size());
  finish(on_device);
  device.copy(on_device, tag);
}

// Each pass is null before its turn and after it.
struct GcmDecryptor::Passes {
  std::unique_ptr<GcmStream> first;
  std::unique_ptr<GcmStream> waiting;
  std::unique_ptr<GcmStream> second{};
  View<const std::uint8_t> tag{};
  std::uint64_t size = 0;

  template <class In, class Out>
  void update(const In& in, const Out& out) const {
    check_in_and_out(in, out);
    if (in.size() > size - still_open(second).size())
      throw AuthenticationFailed("the ciphertext has grown since its tag was checked");
    second->take(in, out);
  }
};

GcmDecryptor::GcmDecryptor(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad)
    : passes_(new Passes{std::make_unique<GcmStream>(aes, Direction::decrypt, iv, aad),
                         std::make_unique<GcmStream>(aes, Direction::decrypt, iv, aad)}) {}
GcmDecryptor::GcmDecryptor(GcmDecryptor&&) noexcept = default;
GcmDecryptor& GcmDecryptor::operator=(GcmDecryptor&&) noexcept = default;
GcmDecryptor::~GcmDecryptor() = default;

void GcmDecryptor::authenticate(const View<const std::uint8_t>& in) {
  still_open(still_open(passes_).first).take(in, View<std::uint8_t>());
}

void GcmDecryptor::authenticate(std::span<const std::uint8_t> in) {
  still_open(still_open(passes_).first).take(in, std::span<std::uint8_t>());
}

void GcmDecryptor::verify(std::span<const std::uint8_t> tag) {
  check_gcm_tag_size(tag.size());
  const auto on_device = still_open(still_open(passes_).first).device().runtime().send(tag);
  passes_->tag = on_device;
  passes_->size = passes_->first->size();
  std::exchange(passes_->first, nullptr)->finish({.given_tags = passes_->tag}).check();
  passes_->second = std::move(passes_->waiting);
}

void GcmDecryptor::update(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) {
  still_open(passes_).update(in, out);
}

void GcmDecryptor::update(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) {
  still_open(passes_).update(in, out);
}

void GcmDecryptor::finish() {
  GcmStream& second = still_open(still_open(passes_).second);
  const Verdict verdict = second.finish({.given_tags = passes_->tag});
  passes_->second = nullptr;
  try {
    verdict.check();
  } catch (const AuthenticationFailed&) {
    throw AuthenticationFailed("the ciphertext has changed since its tag was checked");
  }
}

}  // namespace portakern
