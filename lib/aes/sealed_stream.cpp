// Cuts pieces of any sizes into a sealed stream's header and segments.

#include <portakern/sealed_stream.hpp>

#include <algorithm>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "host/wipe.hpp"
#include "lib/aes/pieces.hpp"
#include "lib/aes/segments.hpp"

namespace portakern {

using namespace detail;

class detail::SegmentStream {
 public:
  SegmentStream(const Device& device, Direction direction, HostIn key, HostIn aad, Timing timing)
      : device_(device),
        direction_(direction),
        key_(key.begin(), key.end()),
        aad_(aad.begin(), aad.end()),
        timing_(timing) {
    if (key.size() != stream_key_size)
      throw BadArgument(fmt::format("the key has {} bytes; a sealed stream takes 32 (64 hex digits)", key.size()));
    held_ = device.allocate<std::uint8_t>(Segments::sealed_size);
    if (!seals()) return;
    header_ = Segments::draw_header();
    header_size_ = header_.size();
    derive_key();
  }

  template <class In, class Out>
  std::size_t update(const In& in, const Out& out) {
    intact_.check();
    device_.runtime().check_owners(in, out);
    check_apart("the output", out, {in});
    const std::size_t header_part = std::min(in.size(), header_.size() - header_size_);
    const std::size_t size = output_for(in.size() - header_part);
    check_room(size, out.size());
    intact_.change([&] {
      if (header_part > 0) take_header(fetch(device_, part(in, 0, header_part)));
      advance(part(in, header_part, in.size() - header_part), part(out, 0, size));
    });
    return size;
  }

  /// What finish() writes.
  [[nodiscard]] std::size_t rest_size() const {
    intact_.check();
    return seals() ? header_to_write() + held_size_ + Segments::tag_size
                   : held_size_ - std::min(held_size_, Segments::tag_size);
  }

  std::size_t finish(const DeviceOut& out) {
    const std::size_t size = rest_size();
    if (!seals() && held_size_ < Segments::tag_size) {
      if (segments_) segments_->check();
      throw AuthenticationFailed("the data is cut, or has a few bytes added: it does not end in a whole tag");
    }
    run(true, held_.first(held_size_), out.first(size));
    if (!seals()) segments_->check();
    return size;
  }

  std::size_t finish(HostOut out) {
    const auto on_device = device_.allocate<std::uint8_t>(rest_size());
    const std::size_t size = finish(on_device);
    device_.copy(on_device, out.first(size));
    return size;
  }

  [[nodiscard]] const Device& device() const { return device_; }

 private:
  [[nodiscard]] bool seals() const { return direction_ == Direction::encrypt; }
  [[nodiscard]] std::size_t header_to_write() const { return seals() && done_ == 0 ? header_.size() : 0; }

  void take_header(HostIn bytes) {
    std::ranges::copy(bytes, &header_.at(header_size_));
    header_size_ += bytes.size();
    if (header_size_ == header_.size()) derive_key();
  }

  void derive_key() {
    segments_ = std::make_unique<Segments>(device_, direction_, key_, aad_, header_, timing_);
    key_ = Wiped<std::uint8_t>();
  }

  // The whole segments among the next `size` bytes of input that a byte follows, and which so are not the last.
  struct Run {
    std::size_t count = 0;
    std::size_t in_size = 0;
    std::size_t out_size = 0;
  };
  [[nodiscard]] Run run_within(std::size_t size) const {
    const std::size_t first = Segments::input_size(direction_, done_);
    const std::size_t other = Segments::input_size(direction_, 1);
    if (size <= first) return {};
    const std::size_t count = divide_up(size - first, other);
    if (done_ + count >= Segments::most) throw LimitExceeded("a sealed stream has fewer than 2^32 mebibytes");
    const std::size_t in_size = first + (count - 1) * other;
    const std::size_t tags = count * Segments::tag_size;
    return {count, in_size, seals() ? header_to_write() + in_size + tags : in_size - tags};
  }
  [[nodiscard]] std::size_t output_for(std::size_t size) const { return run_within(held_size_ + size).out_size; }

  void run(bool is_last, const DeviceIn& in, const DeviceOut& out) {
    if (header_to_write() > 0) device_.copy(device_.runtime().send<std::uint8_t>(header_), out.first(header_.size()));
    segments_->queue(done_, is_last, in, out.subview(header_to_write()));
  }

  // Does the segments of `in`, after which come `more` bytes, that are not the last. Returns the rest of `in`.
  DeviceIn run_whole(const DeviceIn& in, std::size_t more, DeviceOut& out) {
    const Run whole = run_within(in.size() + more);
    if (whole.count == 0) return in;
    run(false, in.first(whole.in_size), out.first(whole.out_size));
    done_ += whole.count;
    out = out.subview(whole.out_size);
    return in.subview(whole.in_size);
  }

  void hold(const DeviceIn& in) {
    device_.copy(in, held_.subview(held_size_, in.size()));
    held_size_ += in.size();
  }

  void advance(DeviceIn in, DeviceOut out) {
    if (held_size_ > 0 && !out.empty()) {
      const std::size_t missing = Segments::input_size(direction_, done_) - held_size_;
      hold(in.first(missing));
      in = in.subview(missing);
      held_size_ = run_whole(held_.first(held_size_), 1, out).size();
    }
    hold(run_whole(in, 0, out));
  }

  void advance(HostIn in, HostOut out) {
    Pipeline pipeline(device_);
    const bool opens_some = !seals() && !out.empty();
    while (!in.empty()) {
      const HostIn chunk = in.first(std::min(pipeline.chunk_size(), in.size()));
      const HostOut output = out.first(output_for(chunk.size()));
      pipeline.push({std::as_bytes(chunk)}, std::as_writable_bytes(output),
                    [&](auto inputs, const DeviceOut& to) { advance(inputs[0], to); });
      in = in.subspan(chunk.size());
      out = out.subspan(output.size());
    }
    pipeline.finish();
    if (opens_some) segments_->check();
  }

  Intact intact_;
  Device device_;
  Direction direction_;
  Wiped<std::uint8_t> key_;  // Until the header is whole.
  std::vector<std::uint8_t> aad_;
  Timing timing_;
  Segments::Header header_{};
  std::size_t header_size_ = 0;
  std::unique_ptr<Segments> segments_;
  std::uint64_t done_ = 0;  // Segments.
  DeviceOut held_;
  std::size_t held_size_ = 0;
};

namespace {

template <class Out>
std::size_t finish_stream(std::unique_ptr<SegmentStream>& stream, const Out& out) {
  check_room(still_open(stream).rest_size(), out.size());
  stream->device().runtime().check_owners(out);
  return std::exchange(stream, nullptr)->finish(out);
}

}  // namespace

StreamSealer::StreamSealer(const Device& device, HostIn key, HostIn aad, Timing timing)
    : stream_(std::make_unique<SegmentStream>(device, Direction::encrypt, key, aad, timing)) {}
StreamSealer::StreamSealer(StreamSealer&&) noexcept = default;
StreamSealer& StreamSealer::operator=(StreamSealer&&) noexcept = default;
StreamSealer::~StreamSealer() = default;

std::size_t StreamSealer::room_for(std::size_t size) {
  return size + Segments::tag_size * divide_up(size, Segments::input_size(Direction::encrypt, 1)) +
         Segments::sealed_size;
}

std::size_t StreamSealer::update(const DeviceIn& in, const DeviceOut& out) {
  return still_open(stream_).update(in, out);
}
std::size_t StreamSealer::update(HostIn in, HostOut out) { return still_open(stream_).update(in, out); }
std::size_t StreamSealer::finish(const DeviceOut& out) { return finish_stream(stream_, out); }
std::size_t StreamSealer::finish(HostOut out) { return finish_stream(stream_, out); }

StreamOpener::StreamOpener(const Device& device, HostIn key, HostIn aad, Timing timing)
    : stream_(std::make_unique<SegmentStream>(device, Direction::decrypt, key, aad, timing)) {}
StreamOpener::StreamOpener(StreamOpener&&) noexcept = default;
StreamOpener& StreamOpener::operator=(StreamOpener&&) noexcept = default;
StreamOpener::~StreamOpener() = default;

std::size_t StreamOpener::room_for(std::size_t size) { return size + Segments::sealed_size; }

std::size_t StreamOpener::update(const DeviceIn& in, const DeviceOut& out) {
  return still_open(stream_).update(in, out);
}
std::size_t StreamOpener::update(HostIn in, HostOut out) { return still_open(stream_).update(in, out); }
std::size_t StreamOpener::finish(const DeviceOut& out) { return finish_stream(stream_, out); }
std::size_t StreamOpener::finish(HostOut out) { return finish_stream(stream_, out); }

}  // namespace portakern
