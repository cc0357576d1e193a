#include <algorithm>
#include <array>
#include <cstring>

#include <portakern/aes_gcm.hpp>
#include <portakern/aes_stream.hpp>
#include <portakern/limbs.hpp>

#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

using Bytes = std::vector<std::uint8_t>;
using In = View<const std::uint8_t>;
using Out = View<std::uint8_t>;

constexpr std::size_t sector_size = 4096;
constexpr std::size_t message_size = 16384;

// Each mode takes the same calls. It tells what the first block at a multiple of message_size must be, from a cipher
// that the host runs.
class Mode {
 public:
  Mode(const Harness& harness, std::size_t key_size, Timing timing)
      : aes_(harness.device(), some_bytes(key_size), timing) {}

 protected:
  [[nodiscard]] const Aes& aes() const { return aes_; }
  [[nodiscard]] static Bytes on_host(const Aes& aes, Bytes block) {
    aes.encrypt_cbc(Bytes(16), block, block);
    return block;
  }
  [[nodiscard]] static Bytes xor_of(Bytes a, const Bytes& b) {
    std::ranges::transform(a, b, a.begin(), std::bit_xor<std::uint8_t>());
    return a;
  }
  [[nodiscard]] static Bytes counter_block(std::uint64_t high, std::uint32_t low) {
    Bytes block(16);
    std::memcpy(block.data(), &high, sizeof(high));
    for (std::size_t i = 0; i < 4; ++i) block[15 - i] = static_cast<std::uint8_t>(low >> 8 * i);
    return block;
  }

 private:
  Aes aes_;
};

struct Ecb : Mode {
  Ecb(const Harness& harness, std::size_t /*size*/, Timing timing) : Mode(harness, 16, timing) {}
  void encrypt(const auto& in, const auto& out) const { aes().encrypt_ecb(in, out); }
  void decrypt(const In& in, const Out& out) const { aes().decrypt_ecb(in, out); }
  [[nodiscard]] Bytes expected(std::size_t /*at*/, const Bytes& plain) const { return on_host(aes(), plain); }
};

template <std::size_t key_size>
struct Ctr : Mode {
  Ctr(const Harness& harness, std::size_t /*size*/, Timing timing) : Mode(harness, key_size, timing) {}
  void encrypt(const auto& in, const auto& out) const { aes().ctr(counter_block(0x0123456789abcdef, 1), in, out); }
  void decrypt(const In& in, const Out& out) const { encrypt(in, out); }
  [[nodiscard]] Bytes expected(std::size_t at, const Bytes& plain) const {
    return xor_of(plain, on_host(aes(), counter_block(0x0123456789abcdef, static_cast<std::uint32_t>(1 + at / 16))));
  }
};

class Xts : public Mode {
 public:
  Xts(const Harness& harness, std::size_t /*size*/, Timing timing)
      : Mode(harness, 32, timing),
        key_(some_bytes(64)),
        xts_(harness.device(), key_, timing),
        tweak_(harness.device(), std::span(key_).last(32)) {}
  void encrypt(const In& in, const Out& out) const { xts_.encrypt({sector_size}, in, out); }
  void decrypt(const In& in, const Out& out) const { xts_.decrypt({sector_size}, in, out); }
  [[nodiscard]] Bytes expected(std::size_t at, const Bytes& plain) const {
    const Bytes tweak = on_host(tweak_, counter_block(at / sector_size, 0));
    return xor_of(tweak, on_host(aes(), xor_of(plain, tweak)));
  }

 private:
  Bytes key_;
  AesXts xts_;
  Aes tweak_;
};

// Each message has its number as its IV, and in a batch as its associated data too.
template <bool batched>
class Gcm : public Mode {
 public:
  Gcm(const Harness& harness, std::size_t size, Timing timing)
      : Mode(harness, 32, timing), each_(batched ? std::min(message_size, size) : size) {
    std::vector<GcmMessage> messages;
    Bytes ivs;
    for (std::size_t i = 0; i < size / each_; ++i) {
      messages.push_back({i * each_, i * each_, each_, 16 * i, 12, 16 * i, 12, 16 * i});
      std::ranges::copy(counter_block(i, 0), std::back_inserter(ivs));
    }
    batch_.messages = harness.device().upload(messages);
    batch_.ivs = batch_.aad = harness.device().upload(ivs);
    tags_ = harness.device().allocate<std::uint8_t>(ivs.size());
  }
  // Every step is checked by the plaintext: a wrong tag gives zeros.
  void encrypt(const In& in, const Out& out) const {
    if (!batched) return encrypt_gcm(aes(), Bytes(12), {}, in, out, tags_);
    static_cast<void>(encrypt_gcm(aes(), batch_, in, out, tags_));
  }
  void decrypt(const In& in, const Out& out) const {
    static_cast<void>(batched ? decrypt_gcm(aes(), batch_, in, tags_, out)
                              : decrypt_gcm(aes(), Bytes(12), {}, in, tags_, out));
  }
  [[nodiscard]] Bytes expected(std::size_t at, const Bytes& plain) const {
    return xor_of(plain, on_host(aes(), counter_block(at / each_, static_cast<std::uint32_t>(2 + at % each_ / 16))));
  }

 private:
  std::size_t each_;
  GcmBatch batch_;
  Out tags_;
};

template <class Cipher>
void check_samples(const Device& device, const Cipher& cipher, const In& plain, const In& encrypted) {
  for (const std::size_t place : sample_places((plain.size() - 1) / message_size + 1)) {
    const std::size_t at = place * message_size;
    require_right(device.download(encrypted.subview(at, 16)) ==
                  cipher.expected(at, device.download(plain.subview(at, 16))));
  }
}

void check_equal(const Device& device, const In& a, const In& b) {
  require_right(std::is_eq(limbs::compare(device, a.as<std::uint32_t>(), b.as<std::uint32_t>())));
}

Out random_bytes(const Harness& harness, std::size_t size, std::uint32_t seed) {
  return harness.random_words(size / 4, seed).as<std::uint8_t>();
}

template <class Cipher, Direction direction = Direction::encrypt, Timing timing = Timing::fastest>
Measurement on_device(const Harness& harness) {
  const std::size_t size = harness.size(1 << 30, 1 << 25, 1, 3);
  const Cipher cipher(harness, size, timing);
  const Out plain = random_bytes(harness, size, 1);
  const Out encrypted = random_bytes(harness, size, 2);
  const Out decrypted = random_bytes(harness, size, 3);
  const auto step = [&](Direction way, const std::function<void()>& call) {
    if (way == direction) return harness.seconds_per_call(call);
    call();
    return 0.0;
  };
  double seconds = step(Direction::encrypt, [&] { cipher.encrypt(plain, encrypted); });
  seconds += step(Direction::decrypt, [&] { cipher.decrypt(encrypted, decrypted); });
  check_samples(harness.device(), cipher, plain, encrypted);
  check_equal(harness.device(), plain, decrypted);
  return in_gigabytes(size, seconds);
}

template <class Cipher>
Measurement from_host(const Harness& harness, std::span<std::uint8_t> in, std::span<std::uint8_t> out) {
  const Device& device = harness.device();
  const std::size_t size = in.size();
  const Cipher cipher(harness, size, Timing::fastest);
  const Out plain = random_bytes(harness, size, 1);
  const Out result = random_bytes(harness, size, 2);
  device.copy(plain, in);
  device.copy(result, out);
  const double seconds = harness.seconds_per_call([&] { cipher.encrypt(in, out); });
  device.copy(out, result);
  check_samples(device, cipher, plain, result);
  cipher.decrypt(result, result);
  check_equal(device, plain, result);
  return in_gigabytes(size, seconds);
}

Measurement ecb_from_pinned(const Harness& harness) {
  const std::size_t size = harness.size(218'103'808, 1 << 25, 1, 4);
  const auto in = harness.device().allocate_pinned<std::uint8_t>(size);
  const auto out = harness.device().allocate_pinned<std::uint8_t>(size);
  return from_host<Ecb>(harness, in, out);
}

Measurement ctr_from_pageable(const Harness& harness) {
  Bytes in(harness.size(1 << 30, 1 << 25, 1, 4));
  Bytes out(in.size());
  return from_host<Ctr<32>>(harness, in, out);
}

}  // namespace

std::vector<Row> aes_rows() {
  constexpr Direction decrypt = Direction::decrypt;
  return {{"aes128.ecb", "GB/s", "bytes", on_device<Ecb>},
          {"aes128.ecb.decrypt", "GB/s", "bytes", on_device<Ecb, decrypt>},
          {"aes128.ctr", "GB/s", "bytes", on_device<Ctr<16>>},
          {"aes128.ctr.bitsliced", "GB/s", "bytes", on_device<Ctr<16>, Direction::encrypt, Timing::constant>},
          {"aes256.xts", "GB/s", "bytes", on_device<Xts>},
          {"aes256.xts.decrypt", "GB/s", "bytes", on_device<Xts, decrypt>},
          {"aes256.gcm", "GB/s", "bytes", on_device<Gcm<false>>},
          {"aes256.gcm.decrypt", "GB/s", "bytes", on_device<Gcm<false>, decrypt>},
          {"aes256.gcm.batch", "GB/s", "bytes", on_device<Gcm<true>>},
          {"aes256.gcm.batch.decrypt", "GB/s", "bytes", on_device<Gcm<true>, decrypt>},
          {"aes128.ecb.host", "GB/s", "bytes", ecb_from_pinned},
          {"aes256.ctr.pageable", "GB/s", "bytes", ctr_from_pageable}};
}

}  // namespace portakern::tools
