// Objects with state, after an exception and after a move.

#include <portakern/portakern.hpp>

#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

// An object's life as a list of calls, and whether what they gave is right.
struct Life {
  std::vector<std::function<void()>> calls;
  std::function<bool()> is_right;
};

// With the budget below, a host span of this size takes three chunks.
constexpr std::size_t budget = 1 << 16;
constexpr std::size_t long_piece = 9000;

struct Message {
  Bytes key = Random(1).bytes(32);
  Bytes iv = Random(2).bytes(16);
  Bytes plain = Random(3).bytes(long_piece + 200);
};

// Calls `take` with a short span, a long one, and a view, which together are `bytes`.
template <class Take>
void add_pieces(Life& life, const Device& on, const Bytes& bytes, const Take& take) {
  const auto span = std::span<const std::uint8_t>(bytes);
  const Bytes first(span.begin(), span.begin() + 5);
  const Bytes second(span.begin() + 5, span.end() - 100);
  const View<const std::uint8_t> last = on.upload(span.last(100));
  life.calls.emplace_back([=] { take(std::span(first)); });
  life.calls.emplace_back([=] { take(std::span(second)); });
  life.calls.emplace_back([=] { take(last); });
}

// Gathers an object's output. A call that throws adds nothing, as with a caller who tries it again.
class Collector {
 public:
  explicit Collector(const Device& on) : on_(on), on_device_(on.allocate<std::uint8_t>(1000)) {}

  template <class Write>
  void add(std::span<const std::uint8_t> /*in*/, const Write& write) {
    Bytes out(long_piece + 1000);
    out.resize(write(std::span(out)));
    (on_device_size_ == 0 ? before_ : after_).push_back(out);
  }
  template <class Write>
  void add(const View<const std::uint8_t>& /*in*/, const Write& write) {
    on_device_size_ = write(on_device_);
  }

  [[nodiscard]] bool has(const Bytes& expected) const {
    std::string all;
    for (const Bytes& part : before_) all += hex_of(part);
    all += hex_of(on_.download(on_device_.first(on_device_size_)));
    for (const Bytes& part : after_) all += hex_of(part);
    return all == hex_of(expected);
  }

 private:
  Device on_;
  View<std::uint8_t> on_device_;
  std::size_t on_device_size_ = 0;
  std::vector<Bytes> before_;
  std::vector<Bytes> after_;
};

Life stream_life(const Device& on, AesStream made, const Bytes& in, const Bytes& expected) {
  const auto stream = std::make_shared<AesStream>(std::move(made));
  const auto out = std::make_shared<Collector>(on);
  Life life{{}, [=] { return out->has(expected); }};
  add_pieces(life, on, in,
             [=](const auto& piece) { out->add(piece, [&](const auto& to) { return stream->update(piece, to); }); });
  life.calls.emplace_back([=] { out->add(Bytes(), [&](const auto& to) { return stream->finish(to); }); });
  return life;
}

Life aes_stream(const Device& on, const std::string& mode, Direction direction) {
  const Message m;
  const Aes aes(on, m.key);
  const Bytes cipher = mode == "xts"
                           ? openssl_encrypt_xts(m.key, {64}, m.plain)
                           : openssl_encrypt(mode, m.key, mode == "ecb" ? Bytes() : m.iv, m.plain, mode != "ctr");
  AesStream stream = mode == "ecb"   ? AesStream::ecb(aes, direction)
                     : mode == "cbc" ? AesStream::cbc(aes, direction, m.iv)
                     : mode == "ctr" ? AesStream::ctr(aes, m.iv)
                                     : AesStream::xts(AesXts(on, m.key), direction, {64});
  const bool encrypts = direction == Direction::encrypt;
  return stream_life(on, std::move(stream), encrypts ? m.plain : cipher, encrypts ? cipher : m.plain);
}

template <class Cipher>
void add_updates(Life& life, const Device& on, const Bytes& in, const std::shared_ptr<Cipher>& cipher,
                 const std::shared_ptr<Collector>& out) {
  add_pieces(life, on, in, [=](const auto& piece) {
    out->add(piece, [&](const auto& to) {
      cipher->update(piece, to.first(piece.size()));
      return piece.size();
    });
  });
}

Life gcm_encryptor(const Device& on) {
  const Message m;
  const Sealed expected = openssl_encrypt_gcm(m.key, m.iv, m.iv, m.plain);
  const auto encryptor = std::make_shared<GcmEncryptor>(Aes(on, m.key), m.iv, m.iv);
  const auto out = std::make_shared<Collector>(on);
  const auto tag = std::make_shared<Bytes>(16);
  Life life{{}, [=] { return out->has(expected.text) && *tag == expected.tag; }};
  add_updates(life, on, m.plain, encryptor, out);
  life.calls.emplace_back([=] { encryptor->finish(*tag); });
  return life;
}

Life gcm_decryptor(const Device& on) {
  const Message m;
  const Sealed sealed = openssl_encrypt_gcm(m.key, m.iv, {}, m.plain);
  const auto decryptor = std::make_shared<GcmDecryptor>(Aes(on, m.key), m.iv);
  const auto out = std::make_shared<Collector>(on);
  Life life{{}, [=] { return out->has(m.plain); }};
  add_pieces(life, on, sealed.text, [=](const auto& piece) { decryptor->authenticate(piece); });
  life.calls.emplace_back([=] { decryptor->verify(sealed.tag); });
  add_updates(life, on, sealed.text, decryptor, out);
  life.calls.emplace_back([=] { decryptor->finish(); });
  return life;
}

Life hasher(const Device& on) {
  const Bytes message = Random(4).bytes(5 << 20);  // It comes back in three pieces.
  const auto hasher = std::make_shared<Hasher>(HashFunction::sha256());
  const View<const std::uint8_t> on_device = on.upload(message);
  return {{[=] { hasher->update(on, on_device); }}, [=] { return hasher->finish() == openssl_sha256(message); }};
}

Life merkle_hasher(const Device& on) {
  const auto tree = std::make_shared<MerkleHasher>(on, MerkleScheme::rfc6962);
  const auto root = std::make_shared<MerkleNode>();
  Random random(5);
  Life life;
  std::vector<Bytes> leaves;
  for (const std::size_t count : {3U, 300U, 100U}) {
    Bytes piece;
    for (std::size_t i = 0; i < count; ++i)
      std::ranges::copy(leaves.emplace_back(random.bytes(32)), std::back_inserter(piece));
    life.calls.emplace_back([=] { tree->update(piece); });
  }
  life.calls.emplace_back([=] { *root = tree->finish(); });
  life.is_right = [=] { return hex_of(*root) == hex_of(plain_merkle_root(MerkleScheme::rfc6962, leaves)); };
  return life;
}

// A call that fails is made again. Either all then ends right, or that call and all later ones are refused. Returns
// whether the life got as far as the fault.
bool survives_fault(const Device& on, Rig& rig, const std::function<Life(const Device&)>& begin,
                    std::size_t failing_call) {
  CAPTURE(failing_call);
  const Life life = begin(on);
  rig.failing_call = rig.calls + failing_call;
  bool refuses = false;
  for (const auto& call : life.calls) {
    if (refuses) {
      REQUIRE_THROWS_AS(call(), BadArgument);
      continue;
    }
    try {
      call();
    } catch (const DeviceFailed&) {
      try {
        call();
      } catch (const BadArgument&) {
        refuses = true;
      }
    }
  }
  const bool reached = rig.calls >= rig.failing_call.exchange(0);
  REQUIRE((refuses || life.is_right()));
  return reached;
}

void check_every_fault(const std::function<Life(const Device&)>& begin, std::size_t memory = budget) {
  Rig rig;
  rig.settings.memory_limit = memory;
  const Device on = rig.open();
  survives_fault(on, rig, begin, 1'000'000);  // Builds the programs.
  std::size_t call = 1;
  while (survives_fault(on, rig, begin, call)) ++call;
  CHECK(call > 5);
}

TEST_CASE("after a fault at any call, an AesStream is as it was or refuses further use") {
  const std::string mode = GENERATE("ecb", "cbc", "ctr", "xts");
  const Direction direction = GENERATE(Direction::encrypt, Direction::decrypt);
  CAPTURE(mode, direction);
  check_every_fault([&](const Device& on) { return aes_stream(on, mode, direction); });
}

TEST_CASE("after a fault at any call, GCM in pieces is as it was or refuses further use") {
  check_every_fault(GENERATE(&gcm_encryptor, &gcm_decryptor));
}

TEST_CASE("after a fault at any call, a Hasher and a MerkleHasher are as they were") {
  check_every_fault(hasher, 16 << 20);
  check_every_fault(merkle_hasher);
}

TEST_CASE("a stream whose arguments are refused goes on") {
  const Message m;
  const Aes aes(device(), m.key);
  const auto foreign = Device::open(device_spec()).upload(Bytes(16));
  Bytes text = m.plain;
  AesStream stream = AesStream::ctr(aes, m.iv);
  CHECK_REFUSED(BadArgument, stream.update(foreign, foreign), "another Device");
  CHECK_REFUSED(BadArgument, stream.update(text, std::span(text).subspan(1)), "overlaps");
  stream.update(text, text);
  CHECK((text == openssl_encrypt("ctr", m.key, m.iv, m.plain)));

  GcmEncryptor encryptor(aes, m.iv);
  CHECK_REFUSED(BadArgument, encryptor.update(foreign, foreign), "another Device");
  CHECK_REFUSED(BadArgument, encryptor.finish(foreign), "another Device");
  Bytes tag(16);
  encryptor.finish(tag);
  CHECK(tag == openssl_encrypt_gcm(m.key, m.iv, {}, {}).tag);
}

template <class Object, class Use>
void check_moved_from(Object object, const Use& use) {
  Object& old_place = object;
  Object moved = std::move(object);
  CHECK_REFUSED(BadArgument, use(old_place), "moved from");
  old_place = std::move(moved);
  CHECK_NOTHROW(use(old_place));
}

TEST_CASE("an object that has been moved from is refused, until it gets a value again") {
  const Aes aes(device(), Bytes(16));
  Bytes text(32);
  const auto on_device = device().upload(text);
  const std::vector<std::string> names{"ada"};
  check_moved_from(AesStream::ecb(aes, Direction::encrypt), [&](auto& stream) { stream.update(text, text); });
  check_moved_from(GcmEncryptor(aes, Bytes(12)), [&](auto& encryptor) { encryptor.update(text, text); });
  check_moved_from(GcmDecryptor(aes, Bytes(12)), [&](auto& decryptor) { decryptor.authenticate(text); });
  Bytes room(100);
  check_moved_from(StreamSealer(device(), text), [&](auto& sealer) { sealer.update(text, room); });
  check_moved_from(MerkleHasher(device(), MerkleScheme::rfc6962),
                   [&](auto& tree) { static_cast<void>(tree.finish()); });
  check_moved_from(HostMessages(names),
                   [&](auto& messages) { hash(device(), HashFunction::sha256(), messages, text); });
  const auto hash_on_device = [&](const Messages& messages) {
    return hash(device(), HashFunction::sha256(), messages, on_device);
  };
  check_moved_from(Messages::records(on_device, 1, 32), [&](auto& messages) { hash_on_device(messages).check(); });
  check_moved_from(hash_on_device(Messages::records(on_device, 1, 32)), [](auto& verdict) { verdict.check(); });

  GcmDecryptor decryptor(aes, Bytes(12));
  GcmDecryptor& old_place = decryptor;
  const GcmDecryptor moved = std::move(decryptor);
  CHECK_REFUSED(BadArgument, old_place.verify(Bytes(16)), "moved from");
  CHECK_REFUSED(BadArgument, old_place.update(text, text), "moved from");
  CHECK_REFUSED(BadArgument, old_place.finish(), "moved from");
}

}  // namespace
}  // namespace portakern::test
