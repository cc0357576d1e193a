#include <algorithm>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <portakern/aes_stream.hpp>
#include <portakern/intact.hpp>

#include "host/region.hpp"
#include "host/runtime.hpp"
#include "lib/aes/key.hpp"
#include "lib/aes/pieces.hpp"

namespace portakern {

using namespace detail;

namespace {

using Bytes = std::vector<std::uint8_t>;

void put(const Device& /*device*/, HostIn from, HostOut to) { std::ranges::copy(from, to.begin()); }
void put(const Device& device, HostIn from, const DeviceOut& to) { device.copy(from, to); }
Bytes duplicate(const Device& device, HostIn bytes) { return fetch(device, bytes); }
DeviceOut duplicate(const Device& device, const DeviceIn& bytes) {
  DeviceOut copy = device.allocate<std::uint8_t>(bytes.size());
  device.copy(bytes, copy);
  return copy;
}

std::size_t size_without_padding(HostIn block) {
  const std::size_t padding = block.back();
  unsigned wrong = padding - 1 >= block_size ? 1 : 0;
  for (std::size_t i = 0; i < block_size; ++i)
    wrong |= (i + padding >= block_size ? 1U : 0U) & (block[i] != padding ? 1U : 0U);
  if (wrong != 0) {
    throw AuthenticationFailed(
        "bad padding: the key is wrong, or the ciphertext is damaged or was made without padding");
  }
  return block_size - padding;
}

}  // namespace

class AesStream::State {
 public:
  /// A mode takes whole units, but for a last one of `shortest_end` bytes or more.
  struct Shape {
    Direction direction = Direction::encrypt;
    Padding padding = Padding::none;
    std::size_t unit = block_size;
    std::size_t shortest_end = block_size;
  };

  /// `mode` takes an input and an output of either form, and keeps its own place in the message.
  template <class Mode>
  State(const Device& device, const Shape& shape, Mode mode) : device_(device), shape_(shape) {
    const auto shared = std::make_shared<Mode>(std::move(mode));
    on_host_ = [shared](HostIn in, HostOut out) { (*shared)(in, out); };
    on_device_ = [shared](const DeviceIn& in, const DeviceOut& out) { (*shared)(in, out); };
  }

  template <class In, class Out>
  std::size_t update(const In& in, const Out& out) {
    intact_.check();
    device_.runtime().check_owners(in, out);
    const bool in_place = check_overlap(in, out);
    // Any whole block may be the last, which has the padding.
    const std::size_t always_held = shape_.direction == Direction::decrypt && shape_.padding == Padding::pkcs7 ? 1 : 0;
    const std::size_t available = held_.size() + in.size();
    const std::size_t ready = (available - std::min(available, always_held)) / shape_.unit * shape_.unit;
    check_room(ready, out.size());
    const auto take = [&](const In& from) { intact_.change([&] { advance(from, part(out, 0, ready)); }); };
    // In place, the output would run ahead of the input.
    ready > 0 && !held_.empty() && in_place ? take(duplicate(device_, in)) : take(in);
    return ready;
  }

  /// The room that finish() may need.
  [[nodiscard]] std::size_t rest_size() const { return shape_.padding == Padding::pkcs7 ? block_size : held_.size(); }

  template <class Out>
  std::size_t finish(const Out& out) {
    intact_.check();
    const bool encrypts = shape_.direction == Direction::encrypt;
    const bool padded = shape_.padding == Padding::pkcs7;
    if (padded && encrypts) held_.resize(block_size, static_cast<std::uint8_t>(block_size - held_.size()));
    if (padded && held_.empty())
      throw AuthenticationFailed("the ciphertext is empty, but with padding it has a block or more");
    if (held_.empty()) return 0;
    if (held_.size() < shape_.shortest_end) refuse_end();
    on_host_(held_, held_);
    if (padded && !encrypts) held_.resize(size_without_padding(held_));
    put(device_, held_, part(out, 0, held_.size()));
    return held_.size();
  }

 private:
  template <class In, class Out>
  void advance(const In& in, const Out& out) {
    std::size_t read = 0;
    std::size_t written = 0;
    if (!out.empty() && !held_.empty()) {
      read = shape_.unit - held_.size();
      hold(part(in, 0, read));
      on_host_(held_, held_);
      put(device_, held_, part(out, 0, held_.size()));
      written = std::exchange(held_, {}).size();
    }
    const std::size_t size = out.size() - written;
    if (size > 0) transform(part(in, read, size), part(out, written, size));
    hold(part(in, read + size, in.size() - read - size));
  }

  void hold(const auto& in) { std::ranges::copy(fetch(device_, in), std::back_inserter(held_)); }
  void transform(HostIn in, HostOut out) { on_host_(in, out); }
  void transform(const DeviceIn& in, const DeviceOut& out) { on_device_(in, out); }

  [[noreturn]] void refuse_end() const {
    const bool is_sector = shape_.unit != block_size;
    const std::string end =
        fmt::format("ends {} bytes into a {}-byte {}", held_.size(), shape_.unit, is_sector ? "sector" : "block");
    if (shape_.direction == Direction::decrypt) throw AuthenticationFailed("the ciphertext is cut: it " + end);
    throw BadArgument(fmt::format("the plaintext {}; pad it{}", end,
                                  is_sector ? ", since XTS needs 16 or more" : ", or turn padding on"));
  }

  Device device_;
  Shape shape_;
  std::function<void(HostIn, HostOut)> on_host_;
  std::function<void(const DeviceIn&, const DeviceOut&)> on_device_;
  Bytes held_;
  Intact intact_;
};

AesStream AesStream::ecb(const Aes& aes, Direction direction, Padding padding) {
  return AesStream(
      std::make_unique<State>(aes.device(), State::Shape{direction, padding}, [=](const auto& in, const auto& out) {
        direction == Direction::encrypt ? aes.encrypt_ecb(in, out) : aes.decrypt_ecb(in, out);
      }));
}

AesStream AesStream::cbc(const Aes& aes, Direction direction, HostIn iv, Padding padding) {
  block_of_iv(iv);
  auto mode = [=, link = fetch(aes.device(), iv)](const auto& in, const auto& out) mutable {
    const auto last_block = [&](const auto& text) {
      return fetch(aes.device(), part(text, text.size() - block_size, block_size));
    };
    if (direction == Direction::encrypt) {
      aes.encrypt_cbc(link, in, out);
      link = last_block(out);
    } else {
      aes.decrypt_cbc(std::exchange(link, last_block(in)), in, out);
    }
  };
  return AesStream(std::make_unique<State>(aes.device(), State::Shape{direction, padding}, std::move(mode)));
}

AesStream AesStream::ctr(const Aes& aes, HostIn iv, std::uint64_t position) {
  block_of_iv(iv);
  auto mode = [=, start = fetch(aes.device(), iv)](const auto& in, const auto& out) mutable {
    if (position + in.size() < position)
      throw LimitExceeded("a CTR stream ends before byte 2^64; go on with a later IV");
    aes.ctr(start, in, out, position);
    position += in.size();
  };
  return AesStream(std::make_unique<State>(aes.device(), State::Shape{.unit = 1}, std::move(mode)));
}

AesStream AesStream::xts(const AesXts& xts, Direction direction, const Sectors& sectors) {
  xts.encrypt(sectors, HostIn(), HostOut());  // Refuses a bad sector size or step now.
  auto mode = [=, next = sectors, has_wrapped = false](const auto& in, const auto& out) mutable {
    if (has_wrapped) throw BadArgument("the sectors pass number 2^64 - 1; start lower");
    direction == Direction::encrypt ? xts.encrypt(next, in, out) : xts.decrypt(next, in, out);
    const std::uint64_t count = in.size() / next.size;
    has_wrapped = count > (std::numeric_limits<std::uint64_t>::max() - next.first) / next.step;
    next.first += count * next.step;
  };
  return AesStream(
      std::make_unique<State>(xts.device(), State::Shape{direction, Padding::none, sectors.size}, std::move(mode)));
}

AesStream::AesStream(std::unique_ptr<State> state) : state_(std::move(state)) {}
AesStream::AesStream(AesStream&&) noexcept = default;
AesStream& AesStream::operator=(AesStream&&) noexcept = default;
AesStream::~AesStream() = default;

AesStream::State& AesStream::state() {
  if (!state_) throw BadArgument("the stream has ended, or has been moved from; make a new one for the next message");
  return *state_;
}

std::size_t AesStream::update(const DeviceIn& in, const DeviceOut& out) { return state().update(in, out); }

std::size_t AesStream::update(HostIn in, HostOut out) { return state().update(in, out); }

std::size_t AesStream::finish(const DeviceOut& out) {
  check_room(state().rest_size(), out.size());
  return std::exchange(state_, nullptr)->finish(out);
}

std::size_t AesStream::finish(HostOut out) {
  check_room(state().rest_size(), out.size());
  return std::exchange(state_, nullptr)->finish(out);
}

}  // namespace portakern
