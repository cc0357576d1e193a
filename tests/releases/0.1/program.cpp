// Uses all that release 0.1 made public. It prints the same on every device.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

#include <portakern/aes.hpp>
#include <portakern/aes_gcm.hpp>
#include <portakern/aes_stream.hpp>
#include <portakern/buffer.hpp>
#include <portakern/control.hpp>
#include <portakern/cubehash.hpp>
#include <portakern/device.hpp>
#include <portakern/error.hpp>
#include <portakern/hash.hpp>
#include <portakern/hash_function.hpp>
#include <portakern/integer.hpp>
#include <portakern/limbs.hpp>
#include <portakern/merkle.hpp>
#include <portakern/modular.hpp>
#include <portakern/opencl.hpp>
#include <portakern/pi.hpp>
#include <portakern/portakern.hpp>
#include <portakern/puzzle.hpp>
#include <portakern/search.hpp>
#include <portakern/verdict.hpp>

#ifdef WITH_CUDA
#include <cuda_runtime_api.h>

#include <portakern/cuda.hpp>
#endif

namespace {

using namespace portakern;
using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint32_t>;

Bytes counting(std::size_t size, std::uint8_t first = 0) {
  Bytes bytes(size);
  std::iota(bytes.begin(), bytes.end(), first);
  return bytes;
}

std::string hex(std::span<const std::uint8_t> bytes) {
  std::string text;
  for (const std::uint8_t byte : bytes) text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return text;
}

std::string list(const Words& words) {
  std::string text;
  for (const std::uint32_t word : words) text += (text.empty() ? "" : ",") + std::to_string(word);
  return text;
}

void show(std::string_view label, const auto&... values) {
  std::cout << label << ':';
  ((std::cout << ' ' << values), ...) << '\n';
}

template <class Kind>
void show_refusal(std::string_view label, const auto& call) {
  static_assert(std::derived_from<Kind, Error> && std::derived_from<Error, std::runtime_error>);
  try {
    static_cast<void>(call());
    show(label, "not refused");
  } catch (const Kind&) {
    show(label, "refused");
  }
}

void use_devices(const Device& device) {
  const DeviceInfo& info = device.info();
  const auto is_it = [&](const DeviceInfo& other) { return other.spec == info.spec && other.name == info.name; };
  show("listed", std::ranges::count_if(list_devices(), is_it));
  show("info", info.spec.starts_with(info.backend + ':'), !info.driver.empty(), info.compute_units > 0, info.memory > 0,
       info.largest_buffer > 0, info.local_memory >= 32768,
       info.type == DeviceType::gpu || info.type == DeviceType::cpu || info.type == DeviceType::other);
  show("open", is_it(Device::open(info.spec).info()), Device::open_several(info.spec + ',' + info.spec).size(),
       Device::open_several().size(), Device(device) == device);
  show_refusal<NoDevice>("no such device", [] { return Device::open("abacus"); });
  show_refusal<LimitExceeded>("past the largest buffer",
                              [&] { return device.allocate<std::uint8_t>(info.largest_buffer + 1); });
  show("errors", Error("a").what(), OutOfMemory("b").what(), DeviceFailed("c").what());
  static_assert(std::derived_from<OutOfMemory, Error> && std::derived_from<DeviceFailed, Error>);
}

void use_memory(const Device& device) {
  Buffer<std::uint8_t> first = device.upload(counting(16));
  const Buffer<std::uint8_t> buffer = std::move(first);
  const View<const std::uint8_t> view = buffer;
  show("view", view.size(), view.as<std::uint32_t>().size(), view.as<std::uint32_t>().size_bytes(), view.empty(),
       View<int>().empty(), hex(device.download(view.subview(3, 2))), hex(device.download(view.subview(14))));
  device.copy(view.first(4), buffer.subview(4, 4));
  device.zero(buffer.subview(8, 2));
  device.copy(Bytes{0xaa, 0xbb}, buffer.subview(14));
  const PinnedBuffer<std::uint8_t> pinned = device.allocate_pinned<std::uint8_t>(16);
  device.copy(view, std::span(pinned.begin(), pinned.end()));
  device.finish();
  device.trim();
  show("copies", hex({pinned.data(), pinned.size()}), int{pinned[15]}, PinnedBuffer<int>().size());
  show_refusal<BadArgument>("past a view's end", [&] { return view.subview(15, 2); });
  show_refusal<BadArgument>("a part of an element", [&] { return view.first(3).as<std::uint32_t>(); });
}

// The same card through OpenCL or, where OpenCL does not list it, a CPU.
cl_device_id opencl_device_like(const Device& device) {
  std::array<cl_platform_id, 16> platforms{};
  cl_uint count = 0;
  clGetPlatformIDs(platforms.size(), platforms.data(), &count);
  for (const bool on_gpu : {device.info().type == DeviceType::gpu, false}) {
    for (cl_platform_id platform : std::span(platforms).first(count)) {
      cl_device_id found = nullptr;
      if (clGetDeviceIDs(platform, on_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1, &found, nullptr) == CL_SUCCESS)
        return found;
    }
  }
  throw std::runtime_error("OpenCL lists no device");
}

void use_own_queue(const Device& device) {
  cl_device_id id = opencl_device_like(device);
  cl_context context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, id, 0, nullptr);
  Bytes bytes = counting(8);
  cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, 8, bytes.data(), nullptr);
  {
    const Device adopted = opencl::adopt(queue);
    adopted.zero(opencl::wrap<std::uint8_t>(adopted, memory).subview(2, 3));
    clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 8, bytes.data(), 0, nullptr, nullptr);
    show("own queue", hex(bytes), opencl::wrap<const std::uint32_t>(adopted, memory).size());
  }
  clReleaseMemObject(memory);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

// It prints nothing, since only some devices can run it.
void use_own_stream([[maybe_unused]] const Device& device) {
#ifdef WITH_CUDA
  if (device.info().backend != "cuda") return;
  void* memory = nullptr;
  Bytes bytes(8);
  cudaMalloc(&memory, bytes.size());
  {
    const Device adopted = cuda::adopt(cudaStream_t{});
    adopted.copy(counting(8), cuda::wrap(adopted, static_cast<std::uint8_t*>(memory), bytes.size()));
    cudaMemcpy(bytes.data(), memory, bytes.size(), cudaMemcpyDeviceToHost);
  }
  cudaFree(memory);
  if (bytes != counting(8)) throw std::runtime_error("wrapped CUDA memory has other bytes");
#endif
}

void use_hash_functions(const Device& device) {
  const std::vector<std::string> names{"abc"};
  for (const HashFunction& function :
       {HashFunction::sha256(), HashFunction::sha256d(), HashFunction::hmac_sha256(counting(20)),
        HashFunction::cubehash(), HashFunction::cubehash(CubeHashParameters{16, 16, 32, 32, 256}),
        HashFunction::parse("CubeHash8/1-224")}) {
    show(function.name(), function.digest_size(), hex(hash(device, function, names)));
  }
  const CubeHashParameters usual{
      .initial_rounds = 160, .block_rounds = 16, .block_bytes = 32, .final_rounds = 160, .digest_bits = 512};
  show("cubehash", HashFunction::cubehash(usual).name(), CubeHashParameters::max_rounds);
  show_refusal<BadArgument>("no such hash", [] { return HashFunction::parse("abacus"); });

  Hasher hasher(HashFunction::sha256());
  hasher.update("a").update(Bytes{'b'});
  Hasher copy = hasher;
  copy.update(device, device.upload(Bytes{'c'}));
  show("hasher", hex(hasher.finish()), hex(copy.finish()), hex(hasher.finish(0x60, 3)));
  hasher = copy;
  show("hasher assigned", hex(hasher.finish()));
}

void use_batches(const Device& device) {
  const HashFunction sha256 = HashFunction::sha256();
  const Bytes bytes = counting(10);
  const auto on_device = device.upload(bytes);
  const std::vector<std::int32_t> narrow{0, 3, 10};
  const std::vector<std::uint64_t> wide{0, 3, 10};
  const std::vector<std::uint64_t> bits{16, 5};
  const auto both = [&](std::string_view label, const HostMessages& host, const Messages& queued) {
    Bytes digests(32 * host.count());
    hash(device, sha256, host, digests);
    const auto out = device.allocate<std::uint8_t>(32 * queued.count());
    const Verdict verdict = hash(device, sha256, queued, out);
    verdict.check();
    show(label, hex(digests), device.download(out) == digests);
  };
  both("records", HostMessages::records(bytes, 2, 5), Messages::records(on_device, 2, 5));
  both("strided", HostMessages::records(bytes, 2, 3, 7), Messages::records(on_device, 2, 3, 7));
  both("column", HostMessages::column(bytes, narrow), Messages::column(on_device, device.upload(narrow)));
  both("wide column", HostMessages::column(bytes, wide), Messages::column(on_device, device.upload(wide), 7));
  both("bit lengths", HostMessages::records(bytes, 2, 5).with_bit_lengths(bits),
       Messages::records(on_device, 2, 5).with_bit_lengths(device.upload(bits)));
  show_refusal<BadArgument>("an offset past the end", [&] {
    hash(device, sha256, Messages::column(on_device, device.upload(Words{0, 11})), device.allocate<std::uint8_t>(32))
        .check();
  });
}

void use_x11(const Device& device) {
  Bytes slots = counting(128);
  const auto all = device.upload(slots);
  const auto named = device.upload(slots);
  x11_cubehash(device, slots);
  x11_cubehash(device, all);
  x11_cubehash(device, device.upload(Words{101}), 100, named).check();
  show("x11", hex(slots), device.download(all) == slots);
  show("x11 by nonces", hex(device.download(named)));
}

void use_merkle(const Device& device, std::string_view label, MerkleScheme scheme) {
  const Bytes data = counting(12);
  const HostMessages leaves = HostMessages::records(data, 3, 4);
  const Bytes hashes = hash(device, merkle_leaf_function(scheme), leaves);
  const MerkleNode root = merkle_root(device, scheme, leaves);
  const auto roots = device.allocate<std::uint8_t>(64);
  merkle_root(device, scheme, device.upload(hashes), roots.first(32));
  merkle_root(device, scheme, Messages::records(device.upload(data), 3, 4), roots.subview(32)).check();
  MerkleHasher hasher(device, scheme);
  hasher.update(std::span(hashes).first(32));
  MerkleHasher copy = hasher;
  copy.update(std::span(hashes).subspan(32));
  show(label, hex(root), merkle_root(device, scheme, hashes) == root, copy.finish() == root, hex(hasher.finish()),
       hex(device.download(roots)) == hex(root) + hex(root));
  for (const auto& level : merkle_tree(device, scheme, device.upload(hashes)))
    show("level", hex(device.download(level)));
}

void use_search(const Device& device) {
  const auto lowest = [&](std::string_view label, const Puzzle& puzzle, const NonceRange& range) {
    const Hit hit = search(device, puzzle, range).value_or(Hit{});
    show(label, hit.nonce, hex(hit.message), hex(hit.digest));
  };
  const Puzzle text{.function = HashFunction::sha256(),
                    .prefix = {'h', 'i'},
                    .nonce = {.format = NonceFormat::hex, .bytes = 8},
                    .suffix = {'!'},
                    .test = ZeroBits{.count = 8}};
  lowest("hex", text, {});
  lowest("decimal", {.prefix = {'h', 'i'}, .nonce = {NonceFormat::decimal}, .test = AmoveoScore{.difficulty = 2100}},
         {.from = 1000, .count = 100'000});
  Bytes target(32, 0xff);
  target[0] = 0;
  lowest("big-endian", {HashFunction::sha256(), {}, {NonceFormat::big_endian, 3}, {}, Target{.bytes = target}}, {});
  lowest("little-endian", {.nonce = NonceEncoding{NonceFormat::little_endian, 2}, .test = ZeroBits{7}}, {9});
  lowest("amoveo", amoveo_puzzle(counting(32), counting(15), 2048), {});
  Bytes header = counting(80);
  std::ranges::copy(Bytes{0xff, 0xff, 0x00, 0x20}, header.begin() + 72);
  lowest("bitcoin", bitcoin_puzzle(header), {});
  lowest("bitcoin with a target", bitcoin_puzzle(header, BitcoinTarget{.bytes = {0x00, 0x40}}), {});

  SearchDevices team(std::vector<Device>{device});
  team.on_failure = [](const Device&, const Error& error) { show("failed", error.what()); };
  Words nonces;
  bool progress_is_sane = true;
  const Control control{
      .stop = {}, .progress = [&](double done, double total) { progress_is_sane &= done <= total && total == 1000; }};
  search_all(
      team, text, {0, 1000}, [&](const Hit& hit) { nonces.push_back(static_cast<std::uint32_t>(hit.nonce)); }, control);
  show("all hits", list(nonces), progress_is_sane, team.devices.size(), Puzzle::max_part_size >= 65536);
  show("no hit", search(team, {.test = ZeroBits{200}}, {0, 100}).has_value());
  std::stop_source source;
  source.request_stop();
  show_refusal<Stopped>("stopped", [&] { return search(device, {.test = ZeroBits{200}}, {}, {source.get_token()}); });
}

// `call` takes an input and an output, both on the host or both on the device.
Bytes in_both_forms(const Device& device, std::string_view label, const Bytes& in, const auto& call) {
  Bytes out(in.size());
  call(std::span(in), std::span(out));
  const auto buffer = device.upload(in);
  call(View<const std::uint8_t>(buffer), View<std::uint8_t>(buffer));
  show(label, hex(out), device.download(buffer) == out);
  return out;
}

void use_aes(const Device& device) {
  const Bytes plain = counting(2 * Aes::block_size, 100);
  const Bytes iv = counting(16, 200);
  const auto both = [&](std::string_view label, const Bytes& in, const auto& call) {
    return in_both_forms(device, label, in, call);
  };
  const Aes small(device, counting(16));
  const Aes middle(device, counting(24), Timing::fastest);
  const Aes large(device, counting(32), Timing::constant);
  show("aes", Aes(large).is_constant_time(), small.device() == device);
  const Bytes ecb = both("ecb", plain, [&](auto in, auto out) { small.encrypt_ecb(in, out); });
  both("ecb back", ecb, [&](auto in, auto out) { small.decrypt_ecb(in, out); });
  const Bytes cbc = both("cbc", plain, [&](auto in, auto out) { middle.encrypt_cbc(iv, in, out); });
  both("cbc back", cbc, [&](auto in, auto out) { middle.decrypt_cbc(iv, in, out); });
  both("ctr", plain, [&](auto in, auto out) { large.ctr(iv, in, out); });
  both("ctr from 5", plain, [&](auto in, auto out) { large.ctr(iv, in, out, 5); });
  both("keystream", plain, [&](auto, auto out) { large.keystream(iv, out); });
  both("keystream from 5", plain, [&](auto, auto out) { large.keystream(iv, out, 5); });
  show_refusal<BadArgument>("a key of 17 bytes", [&] { return Aes(device, counting(17)); });

  const AesXts xts(device, counting(64), Timing::constant);
  const Sectors sectors{.size = 20, .first = 7};
  show("xts", xts.is_constant_time(), AesXts(device, counting(32)).device() == device, Sectors{}.size, Sectors{}.first);
  const Bytes disk = both("sectors", counting(57), [&](auto in, auto out) { xts.encrypt(sectors, in, out); });
  both("sectors back", disk, [&](auto in, auto out) { xts.decrypt({20, 7}, in, out); });
}

void use_aes_streams(const Device& device) {
  const Aes aes(device, counting(16));
  const AesXts xts(device, counting(32));
  const Bytes iv = counting(16, 200);
  // The first piece goes by the host, and the second by the device.
  const auto through = [&](AesStream stream, const Bytes& in) {
    Bytes out(in.size() + 512);
    const auto buffer = device.allocate<std::uint8_t>(in.size() + 1024);
    out.resize(stream.update(std::span(in).first(19), out));
    AesStream moved = std::move(stream);
    std::size_t size = moved.update(device.upload(in).subview(19), buffer);
    size += moved.finish(buffer.subview(size));
    std::ranges::copy(device.download(buffer.first(size)), std::back_inserter(out));
    return out;
  };
  const Bytes plain = counting(40);
  const Bytes padded = through(AesStream::cbc(aes, Direction::encrypt, iv), plain);
  show("cbc stream", hex(padded),
       through(AesStream::cbc(aes, Direction::decrypt, iv, Padding::pkcs7), padded) == plain);
  show("ecb stream", hex(through(AesStream::ecb(aes, Direction::encrypt), plain)));
  show("bare ecb stream", hex(through(AesStream::ecb(aes, Direction::decrypt, Padding::none), counting(32))));
  show("ctr stream", hex(through(AesStream::ctr(aes, iv), plain)), hex(through(AesStream::ctr(aes, iv, 3), plain)));
  show("xts stream", hex(through(AesStream::xts(xts, Direction::encrypt), plain)),
       hex(through(AesStream::xts(xts, Direction::decrypt, {20, 1}), plain)));
  AesStream cut = AesStream::ctr(aes, iv);
  cut = AesStream::ecb(aes, Direction::decrypt);
  Bytes out(64);
  cut.update(counting(5), out);
  show_refusal<AuthenticationFailed>("a cut ciphertext", [&] { return cut.finish(out); });
}

void use_gcm(const Device& device) {
  const Aes aes(device, counting(32));
  const Bytes iv = counting(12, 50);
  const Bytes aad = counting(5, 70);
  const Bytes plain = counting(21);
  Bytes text(21);
  Bytes tag(16);
  Bytes back(21);
  encrypt_gcm(aes, iv, aad, plain, text, tag);
  decrypt_gcm(aes, iv, aad, text, tag, back);
  show("gcm", hex(text), hex(tag), back == plain, max_gcm_size);
  show_refusal<AuthenticationFailed>("other associated data", [&] { decrypt_gcm(aes, iv, {}, text, tag, back); });
  show("zeroed", back == Bytes(21));

  const auto buffer = device.upload(plain);
  const auto short_tag = device.allocate<std::uint8_t>(12);
  encrypt_gcm(aes, iv, aad, buffer, buffer, short_tag);
  show("queued gcm", device.download(buffer) == text, hex(device.download(short_tag)));
  decrypt_gcm(aes, iv, aad, buffer, short_tag, buffer).check();
  show("queued gcm back", device.download(buffer) == plain);

  GcmEncryptor first(aes, iv, aad);
  first.update(std::span(plain).first(4), std::span(back).first(4));
  GcmEncryptor encryptor = std::move(first);
  encryptor.update(buffer.subview(4), buffer.subview(4));
  encryptor.finish(short_tag);
  show("encryptor", hex(std::span(back).first(4)) + hex(device.download(buffer.subview(4))),
       hex(device.download(short_tag)));
  encryptor = GcmEncryptor(aes, iv);
  Bytes tag_of_nothing(16);
  encryptor.finish(tag_of_nothing);
  show("empty message", hex(tag_of_nothing));

  GcmDecryptor decryptor(aes, iv);
  decryptor = GcmDecryptor(aes, iv, aad);
  decryptor.authenticate(std::span(text).first(4));
  decryptor.authenticate(buffer.subview(4));
  decryptor.verify(tag);
  decryptor.update(std::span(text).first(4), std::span(back).first(4));
  decryptor.update(buffer.subview(4), buffer.subview(4));
  decryptor.finish();
  show("decryptor", hex(std::span(back).first(4)) + hex(device.download(buffer.subview(4))));
}

void use_gcm_batches(const Device& device) {
  const Aes aes(device, counting(16));
  const Bytes ivs = counting(20, 50);
  const Bytes aad = counting(3, 70);
  const std::vector<GcmMessage> messages{
      {.in = 0, .out = 0, .size = 5, .iv = 0, .iv_size = 12, .aad = 0, .aad_size = 3, .tag = 0},
      {5, 5, 17, 12, 8, 0, 0, 16}};
  const Bytes plain = counting(22);
  const HostGcmBatch host{.messages = messages, .ivs = ivs, .aad = aad, .tag_size = 16};
  Bytes text(22);
  Bytes tags(32);
  encrypt_gcm(aes, host, plain, text, tags);
  show("gcm batch", hex(text), hex(tags));

  const GcmBatch batch{
      .messages = device.upload(messages), .ivs = device.upload(ivs), .aad = device.upload(aad), .tag_size = 16};
  const auto buffer = device.upload(plain);
  const auto queued_tags = device.allocate<std::uint8_t>(32);
  const auto queued_statuses = device.allocate<GcmStatus>(2);
  encrypt_gcm(aes, batch, buffer, buffer, queued_tags).check();
  show("queued batch", device.download(buffer) == text, device.download(queued_tags) == tags);
  decrypt_gcm(aes, batch, buffer, queued_tags, buffer, queued_statuses).check();
  show("queued batch back", device.download(buffer) == plain, device.download(queued_statuses)[1] == GcmStatus::done);

  tags[16] ^= 1;
  std::vector<GcmStatus> statuses(2);
  decrypt_gcm(aes, host, text, tags, text, statuses);
  show("a wrong tag in a batch", hex(text), statuses[0] == GcmStatus::done, statuses[1] == GcmStatus::wrong_tag);
  encrypt_gcm(aes, host, std::span(plain).first(21), text, tags, statuses);
  show("a message past the end", statuses[0] == GcmStatus::done, statuses[1] == GcmStatus::bad_message);
}

void use_integers(const Device& device) {
  const Integer a(device, " -123_456_789 012345678901234567890\n");
  const Integer b(device, "+0xFEDCBA9876543210f");
  show("integers", Integer(device), Integer(device, -5), Integer(device, ~std::uint64_t{0}), a.to_string(), b.to_hex());
  show("parts", a.sign(), a.bit_length(), list(a.to_limbs()), a.limbs().size(), a.device() == device,
       Integer::from_limbs(device, Words{1, 2, 0}), Integer::from_limbs(device, b.limbs(), true),
       Integer::max_bits >= std::uint64_t{1} << 35);
  show("operators", +a, -a, abs(a), a + b, a - b, a * b, a / b, a % b, a << 70, a >> 70);
  show("with built-in integers", a + 1, 1 + a, a - 2, 2 - a, a * 3, 3 * a, a / 7, 7 / a, a % 11, 11 % a);
  show("order", a < b, a >= b, a == b, a != b, a < 0, b == 5, std::is_gt(b <=> a));
  const Division cut = divide(a, b);
  const auto [quotient, remainder] = floor_divide(a, b);
  show("division", cut.quotient, cut.remainder, quotient, remainder);
  show("functions", sqrt(b), pow(a, 3), powmod(a, b, Integer(device, 1'000'003)));
  Integer c = a;
  (((((((c += b) -= 1) *= c) /= 1000) %= b) <<= 9) >>= 2);
  std::cout << "assignments: " << c << ' ' << std::hex << c << std::dec << '\n';
  const std::string nines(2000, '9');
  show("long text", (Integer(device, nines) + 1 == pow(Integer(device, 10), 2000)),
       Integer(device, nines).to_string() == nines);
  show_refusal<BadArgument>("division by zero", [&] { return a / 0; });
  show_refusal<BadArgument>("no number", [&] { return Integer(device, "12z"); });
  show_refusal<LimitExceeded>("too long a shift", [&] { return a << (std::uint64_t{1} << 60); });
  show("pi", pi(device, 60), pi(device, 3, Control{}), max_pi_digits >= 4'000'000'000);
}

void use_limbs(const Device& device) {
  const limbs::Operand a = device.upload(Words{0xffffffff, 7, 0});
  const limbs::Operand b = device.upload(Words{9});
  const limbs::Result result = device.allocate<std::uint32_t>(4);
  const auto show_result = [&](std::string_view label) { show(label, list(device.download(result))); };
  limbs::add(device, a, b, result);
  show_result("add");
  limbs::subtract(device, b, a, result);
  show_result("subtract");
  limbs::multiply(device, a, a, result);
  show_result("multiply");
  limbs::shift_left(device, a, 36, result);
  show_result("shift left");
  limbs::shift_right(device, a, 4, result);
  show_result("shift right");
  limbs::copy(device, b, 2, result);
  show_result("copy");
  show("limbs", std::is_gt(limbs::compare(device, a, b)), limbs::significant_count(device, a),
       limbs::max_count >= 1 << 30);
}

void use_modular(const Device& device) {
  const Words bases{2, 3, 4};
  const Words exponent{65537};
  const Words moduli{1'000'003, 1'000'000, 1};
  Words results(3);
  const Numbers queued_bases{.limbs = device.upload(bases), .width = 1};
  const Numbers queued_exponent{device.upload(exponent), 1};
  const Numbers queued_moduli{device.upload(moduli), 1};
  const auto queued_results = device.allocate<std::uint32_t>(3);
  powmod(device, HostNumbers{.limbs = bases, .width = 1}, {exponent, 1}, {moduli, 1}, results);
  powmod(device, queued_bases, queued_exponent, queued_moduli, queued_results).check();
  show("powmod", list(results), device.download(queued_results) == results, max_modular_width >= 128);
  mulmod(device, {bases, 1}, {exponent, 1}, {moduli, 1}, results);
  mulmod(device, queued_bases, queued_exponent, queued_moduli, queued_results).check();
  show("mulmod", list(results), device.download(queued_results) == results);
}

}  // namespace

int main() try {
  std::cout << std::boolalpha;
  const Device device = Device::open();
  for (const auto use :
       {use_devices, use_memory, use_own_queue, use_own_stream, use_hash_functions, use_batches, use_x11, use_search,
        use_aes, use_aes_streams, use_gcm, use_gcm_batches, use_integers, use_limbs, use_modular}) {
    use(device);
  }
  use_merkle(device, "bitcoin tree", MerkleScheme::bitcoin);
  use_merkle(device, "rfc6962 tree", MerkleScheme::rfc6962);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
