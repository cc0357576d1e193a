#include <thread>

#include <portakern/portakern.hpp>

#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gate.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

struct TwoQueues {
  Device first = Device::open(device_spec());
  Bytes data = Random(1).bytes(4096);
  PinnedBuffer<std::uint8_t> noise = pinned(Random(2).bytes(4096));

  [[nodiscard]] PinnedBuffer<std::uint8_t> pinned(const Bytes& bytes) const {
    auto buffer = first.allocate_pinned<std::uint8_t>(bytes.size());
    std::ranges::copy(bytes, buffer.begin());
    return buffer;
  }
};

// Long enough for work that is free to run. Work that is held must not have run however long this is.
void give_time() { std::this_thread::sleep_for(std::chrono::milliseconds(50)); }

TEST_CASE_METHOD(TwoQueues, "a second queue copies while the first is busy, and events order the two") {
  const Device second = first.new_queue();
  const auto uploaded = first.upload(data);
  const auto copied = first.upload(data);
  const auto back = pinned(data);
  Gate gate(first);
  const Event written = second.copy_async(noise, uploaded);
  written.wait();
  first.wait(written);
  first.copy(uploaded, copied);
  second.wait(first.record());
  const Event read = second.copy_async(copied, back);
  give_time();
  CHECK((written.done() && !read.done() && Event().done()));
  CHECK(gate.open());
  read.wait();
  CHECK(std::ranges::equal(back, noise));
}

TEST_CASE_METHOD(TwoQueues, "memory that one queue still uses is not written by the next user on another") {
  const bool second_comes_late = GENERATE(false, true);
  const bool first_allocates = GENERATE(false, true);
  CAPTURE(second_comes_late, first_allocates);
  std::optional<Device> second;
  if (!second_comes_late) second = first.new_queue();
  auto freed = first.upload(data);
  const auto kept = first.upload(Bytes(data.size()));
  Gate gate(first);
  first.copy(freed, kept);
  freed = {};
  if (second_comes_late) second = first.new_queue();
  const auto reused = (first_allocates ? first : *second).allocate<std::uint8_t>(data.size());
  const Event written = second->copy_async(noise, reused);
  give_time();
  CHECK(gate.open());
  written.wait();
  CHECK((first.download(kept) == data));
  CHECK(std::ranges::equal(second->download(reused), noise));
}

TEST_CASE_METHOD(TwoQueues, "a view that dies while another queue reads it is not reused before that") {
  const Device second = first.new_queue();
  auto freed = first.upload(data);
  const auto kept = first.upload(Bytes(data.size()));
  Gate gate(second);
  second.copy(freed, kept);
  freed = {};
  const auto reused = first.allocate<std::uint8_t>(data.size());
  first.copy_async(noise, reused).wait();
  CHECK(gate.open());
  CHECK((second.download(kept) == data));
}

TEST_CASE_METHOD(TwoQueues, "a key and pinned memory may die while a second queue has yet to use them") {
  const Device second = first.new_queue();
  const Bytes key = Random(3).bytes(16);
  std::optional<Aes> aes(std::in_place, first, key);
  const auto text = first.upload(data);
  aes->encrypt_ecb(text, text);
  first.finish();
  auto source = pinned(data);
  Gate gate(second);
  second.copy_async(source, text);
  aes->on(second).encrypt_ecb(text, text);
  aes.reset();
  source = {};
  const auto reused = pinned(Bytes(data.size()));
  give_time();
  CHECK(gate.open());
  CHECK((second.download(text) == openssl_encrypt("ecb", key, {}, data)));
}

TEST_CASE("what a key makes at its first GCM call is ready before another queue reads it") {
  Rig rig;
  const Device first = rig.open();
  const Device second = first.new_queue();
  prepare(first, {"aes-gcm"});
  const Aes aes(first, Bytes(16));
  const auto tag = second.upload(Bytes(16));
  const auto other_tag = first.upload(Bytes(16));
  rig.stalls = true;
  encrypt_gcm(aes, Bytes(12), {}, {}, {}, other_tag);
  const int holds = rig.holds;
  encrypt_gcm(aes.on(second), Bytes(12), {}, {}, {}, tag);
  rig.stalls = false;
  CHECK(rig.holds > holds);
  CHECK(second.download(tag) == openssl_encrypt_gcm(Bytes(16), Bytes(12), {}, {}).tag);
}

TEST_CASE("queues share their programs and their budget, and prepare builds what a family needs") {
  Rig rig;
  rig.settings.memory_limit = 1 << 20;
  const Device first = rig.open();
  prepare(first, {"aes-gcm", "sha256"});
  const int compiles = rig.compiles;
  const Device second = first.new_queue();
  Bytes text(100);
  Bytes tag(16);
  encrypt_gcm(Aes(second, Bytes(16)), Bytes(12), {}, text, text, tag);
  CHECK(hash(second, HashFunction::sha256d(), std::array{text}).size() == 32);
  CHECK((compiles == 6 && rig.compiles == compiles));
  const auto most = first.allocate<std::uint8_t>(900'000);
  CHECK_REFUSED(OutOfMemory, second.allocate<std::uint8_t>(900'000), "budget");
  CHECK_REFUSED(BadArgument, prepare(first, {"md5"}), "aes-gcm");
}

TEST_CASE("pageable memory is copied at once, and another context's event or key is refused") {
  const Device other = Device::open(device_spec());
  Bytes data = Random(1).bytes(100);
  const auto buffer = device().allocate<std::uint8_t>(100);
  device().copy_async(data, buffer);
  const Bytes sent = std::exchange(data, Bytes(100));
  device().copy_async(buffer, data);
  CHECK(data == sent);
  CHECK_REFUSED(BadArgument, device().copy_async(device().allocate_pinned<std::uint8_t>(99), buffer), "99 bytes");
  CHECK_REFUSED(BadArgument, device().wait(other.record()), "shares no context");
  CHECK_REFUSED(BadArgument, Aes(device(), Bytes(16)).on(other), "shares no context");
}

TEST_CASE("the example gives the same bytes on two queues as on one") {
  const auto result = Folder().run("example-two-queues 48");
  CAPTURE(result.err);
  CHECK(result.out == "the same bytes\n");
}

}  // namespace
}  // namespace portakern::test
