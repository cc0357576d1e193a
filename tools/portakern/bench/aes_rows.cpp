#include <algorithm>
#include <array>

#include <portakern/aes.hpp>
#include <portakern/limbs.hpp>

#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

// The example of FIPS 197, appendix B, which is planted among the random blocks.
using Block = std::array<std::uint8_t, 16>;
constexpr Block key{0x2b, 0x7e, 0x15, 0x16, 0x28, 0xae, 0xd2, 0xa6, 0xab, 0xf7, 0x15, 0x88, 0x09, 0xcf, 0x4f, 0x3c};
constexpr Block plain{0x32, 0x43, 0xf6, 0xa8, 0x88, 0x5a, 0x30, 0x8d, 0x31, 0x31, 0x98, 0xa2, 0xe0, 0x37, 0x07, 0x34};
constexpr Block cipher{0x39, 0x25, 0x84, 0x1d, 0x02, 0xdc, 0x09, 0xfb, 0xdc, 0x11, 0x85, 0x97, 0x19, 0x6a, 0x0b, 0x32};

// Random input and a place for the output, and the check of what a row left there.
class EcbJob {
 public:
  EcbJob(const Harness& harness, std::size_t size, Direction direction)
      : device_(harness.device()),
        aes_(device_, key),
        encrypt_(direction == Direction::encrypt),
        in_(harness.random_words(size / 4, 1).as<std::uint8_t>()),
        out_(harness.random_words(size / 4, 2).as<std::uint8_t>()) {
    for (const std::size_t i : sample_places(size / 16))
      device_.copy(encrypt_ ? plain : cipher, in_.subview(16 * i, 16));
  }

  [[nodiscard]] const Aes& aes() const { return aes_; }
  [[nodiscard]] const View<std::uint8_t>& in() const { return in_; }
  [[nodiscard]] const View<std::uint8_t>& out() const { return out_; }

  void run() const { encrypt_ ? aes_.encrypt_ecb(in_, out_) : aes_.decrypt_ecb(in_, out_); }

  [[nodiscard]] Measurement checked(double seconds) const {
    for (const std::size_t i : sample_places(out_.size() / 16)) {
      require_right(std::ranges::equal(device_.download(out_.subview(16 * i, 16)), encrypt_ ? cipher : plain));
    }
    encrypt_ ? aes_.decrypt_ecb(out_, out_) : aes_.encrypt_ecb(out_, out_);
    require_right(std::is_eq(limbs::compare(device_, in_.as<std::uint32_t>(), out_.as<std::uint32_t>())));
    return {static_cast<double>(in_.size()) / seconds / 1e9, in_.size(), seconds};
  }

 private:
  Device device_;
  Aes aes_;
  bool encrypt_;
  View<std::uint8_t> in_;
  View<std::uint8_t> out_;
};

template <Direction direction>
Measurement ecb(const Harness& harness) {
  const EcbJob job(harness, harness.size(1 << 30, 1 << 25, 1, 2), direction);
  return job.checked(harness.seconds_per_call([&] { job.run(); }));
}

Measurement ecb_from_host(const Harness& harness) {
  const Device& device = harness.device();
  const EcbJob job(harness, harness.size(218'103'808, 1 << 25, 1, 4), Direction::encrypt);
  const auto in = device.allocate_pinned<std::uint8_t>(job.in().size());
  const auto out = device.allocate_pinned<std::uint8_t>(job.in().size());
  device.copy(job.in(), in);
  device.copy(job.out(), out);
  const double seconds = harness.seconds_per_call([&] { job.aes().encrypt_ecb(in, out); });
  device.copy(out, job.out());
  return job.checked(seconds);
}

}  // namespace

std::vector<Row> aes_rows() {
  return {{"aes128.ecb", "GB/s", "bytes", ecb<Direction::encrypt>},
          {"aes128.ecb.decrypt", "GB/s", "bytes", ecb<Direction::decrypt>},
          {"aes128.ecb.host", "GB/s", "bytes", ecb_from_host}};
}

}  // namespace portakern::tools
