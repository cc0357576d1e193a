// tests/tools/encrypt_test.cpp holds the same format against Tink itself.

#include <portakern/sealed_stream.hpp>

#include <algorithm>

#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

constexpr std::size_t mebibyte = 1 << 20;
constexpr std::size_t first_segment = mebibyte - 40 - 16;

const Bytes key = Random(1).bytes(32);
const Bytes aad = Random(2).bytes(45);

// In pieces of random sizes and forms, none of which gets more room than room_for() promises.
template <class Stream>
Bytes run_in_pieces(Stream stream, Random& random, const Bytes& in, const Device& on = device()) {
  Bytes out;
  const auto call = [&](std::span<const std::uint8_t> piece, const auto& step) {
    Bytes room(Stream::room_for(piece.size()));
    if (random.below(2) == 0) {
      room.resize(step(piece, std::span(room)));
    } else {
      const auto on_device = on.allocate<std::uint8_t>(room.size());
      room = on.download(on_device.first(step(on.upload(piece), on_device)));
    }
    out.insert(out.end(), room.begin(), room.end());
  };
  for (std::span<const std::uint8_t> rest = in; !rest.empty();) {
    const auto piece =
        rest.first(std::min(rest.size(), random.below(out.empty() && random.below(2) == 0 ? 30 : 3 * mebibyte)));
    call(piece, [&](const auto& from, const auto& to) { return stream.update(from, to); });
    rest = rest.subspan(piece.size());
  }
  call({}, [&](const auto& /*nothing*/, const auto& to) { return stream.finish(to); });
  return out;
}

TEST_CASE("a sealed stream equals OpenSSL's HKDF and GCM, in any pieces, and opens again") {
  Random random(3);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  const Device& on = device_with_both_cores();
  for (const std::size_t size : {std::size_t{0}, std::size_t{70}, first_segment, first_segment + 1,
                                 first_segment + mebibyte - 16, 5 * mebibyte}) {
    CAPTURE(timing, size);
    const Bytes plain = random.bytes(size);
    const Bytes sealed = run_in_pieces(StreamSealer(on, key, aad, timing), random, plain, on);
    CHECK((sealed == openssl_seal_stream(key, aad, sealed, plain) && sealed.size() <= StreamSealer::room_for(size)));
    CHECK((run_in_pieces(StreamOpener(on, key, aad, timing), random, sealed, on) == plain));
  }
}

TEST_CASE("on a CPU, a stream's short tail builds no program of its own") {
  Rig rig;
  const Device on = rig.open();
  if (on.info().type != DeviceType::cpu) return;
  const Bytes plain(first_segment + 1);
  Bytes sealed(StreamSealer::room_for(plain.size()));
  StreamSealer sealer(on, key, aad);
  std::size_t size = sealer.update(plain, sealed);
  const int compiles = rig.compiles;
  size += sealer.finish(std::span(sealed).subspan(size));
  sealed.resize(size);
  CHECK((compiles > 0 && rig.compiles == compiles));
  CHECK(sealed == openssl_seal_stream(key, aad, sealed, plain));
}

TEST_CASE("a wrong segment of a stream gets zeros, and ends it") {
  Random random(4);
  const Bytes plain = random.bytes(3 * mebibyte);
  Bytes sealed = run_in_pieces(StreamSealer(device(), key), random, plain);
  CHECK_REFUSED(AuthenticationFailed, run_in_pieces(StreamOpener(device(), key, aad), random, sealed), "key is wrong");
  sealed[mebibyte + 5] ^= 1;
  Bytes expected(plain.begin(), plain.end() - 88);
  std::fill_n(&expected[first_segment], mebibyte - 16, 0);

  StreamOpener queued(device(), key);
  const auto out = device().allocate<std::uint8_t>(StreamOpener::room_for(sealed.size()));
  CHECK((device().download(out.first(queued.update(device().upload(sealed), out))) == expected));
  CHECK_REFUSED(AuthenticationFailed, queued.finish(out), "after its first 1");

  StreamOpener blocking(device(), key);
  Bytes room(expected.size());
  CHECK_REFUSED(AuthenticationFailed, blocking.update(sealed, room), "after its first 1");
  CHECK((room == expected));
  CHECK_REFUSED(BadArgument, blocking.finish(room), "failed half-way");
}

TEST_CASE("a stream that is cut anywhere is refused") {
  Random random(5);
  const Bytes sealed = run_in_pieces(StreamSealer(device(), key), random, random.bytes(mebibyte));
  for (const std::size_t size : {std::size_t{0}, std::size_t{39}, std::size_t{40}, std::size_t{55}, std::size_t{56},
                                 mebibyte, mebibyte + 15, mebibyte + 16, sealed.size() - 1}) {
    CAPTURE(size);
    CHECK_REFUSED(AuthenticationFailed,
                  run_in_pieces(StreamOpener(device(), key), random, {sealed.data(), sealed.data() + size}), "cut");
  }
}

TEST_CASE("a sealed stream whose arguments are refused goes on") {
  CHECK_REFUSED(BadArgument, StreamSealer(device(), Bytes(16)), "takes 32");
  StreamSealer sealer(device(), key);
  const Bytes plain(first_segment + 1, 3);
  Bytes out(mebibyte + 17);
  CHECK_REFUSED(BadArgument, sealer.update(plain, std::span(out).first(mebibyte - 1)), "needs 1048576");
  CHECK_REFUSED(BadArgument, sealer.update(out, out), "overlaps");
  CHECK(sealer.update(plain, out) == mebibyte);
  CHECK_REFUSED(BadArgument, sealer.finish(std::span(out).last(16)), "needs 17");
  CHECK_REFUSED(BadArgument, sealer.finish(Device::open(device_spec()).upload(Bytes(17))), "another Device");
  CHECK(sealer.finish(std::span(out).last(17)) == 17);
  CHECK((out == openssl_seal_stream(key, {}, out, plain)));
  CHECK_REFUSED(BadArgument, sealer.finish(out), "has ended");
}

}  // namespace
}  // namespace portakern::test
