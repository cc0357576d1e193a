// Uses what release 0.2 added to the public headers. It prints the same on every device.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iostream>
#include <iterator>
#include <numeric>
#include <string>
#include <vector>

#include <portakern/aes_column.hpp>
#include <portakern/kernel_header.hpp>
#include <portakern/messages.hpp>
#include <portakern/opencl.hpp>
#include <portakern/portakern.hpp>
#include <portakern/prepare.hpp>
#include <portakern/sealed_stream.hpp>
#include <portakern/short_integer.hpp>
#include <portakern/timing.hpp>
#include <portakern/watch.hpp>
#include <portakern/x11.hpp>

#ifdef WITH_CUDA
#include <cuda_runtime_api.h>

#include <portakern/cuda.hpp>
#endif

namespace {

using namespace portakern;
using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint32_t>;
using Names = std::vector<std::string>;

// Dash's first block.
constexpr std::string_view dash_header =
    "010000000000000000000000000000000000000000000000000000000000000000000000c762a6567f3cc092f0684bb62b7e00a84890b990"
    "f07cc71a6bb58d64b98e02e0022ddb52f0ff0f1ec23fb901";

Bytes counting(std::size_t size) {
  Bytes bytes(size);
  std::iota(bytes.begin(), bytes.end(), 0);
  return bytes;
}

Bytes bytes_of(std::string_view text) { return {text.begin(), text.end()}; }
std::string text_of(std::span<const std::uint8_t> bytes) { return {bytes.begin(), bytes.end()}; }

Bytes stored(const std::string& name) {
  std::ifstream file(name, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + name);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string hex(std::span<const std::uint8_t> bytes) {
  std::string text;
  for (const std::uint8_t byte : bytes) text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return text;
}

Bytes from_hex(std::string_view text) {
  Bytes bytes;
  for (; !text.empty(); text.remove_prefix(2))
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(std::string(text.substr(0, 2)), nullptr, 16)));
  return bytes;
}

std::string list(const auto& numbers) {
  std::string text;
  for (const auto number : numbers) text += (text.empty() ? "" : ",") + std::to_string(std::uint64_t(number));
  return text;
}

void show(std::string_view label, const auto&... values) {
  std::cout << label << ':';
  ((std::cout << ' ' << values), ...) << '\n';
}

template <class Kind>
void show_refusal(std::string_view label, const auto& call) {
  try {
    static_cast<void>(call());
    show(label, "not refused");
  } catch (const Kind&) {
    show(label, "refused");
  }
}

void use_devices(const Device& device) {
  const DeviceInfo& info = device.info();
  show("matching", matching_devices(info.spec).at(0).vendor == info.vendor, matching_devices("abacus").size(),
       Device::open_in_turn(3, info.spec).info().spec == info.spec);
  device.on_slow_build([] {});

  const Names known = list_families();
  Names families{"sha256", "sha512", "sha3", "blake3", "cubehash", "x11"};
  for (std::size_t i = 0; i < 6; ++i) families.push_back("search-" + families[i]);
  families.insert(families.end(), {"merkle", "x11-cubehash", "x11-stages", "aes", "aes-xts", "aes-gcm", "aes-column",
                                   "integer", "pi", "modular", "gcd", "prime"});
  show("unknown families",
       std::ranges::count_if(families, [&](auto& name) { return std::ranges::count(known, name) == 0; }));
  prepare(device, {"sha256"});
  prepare(device, {"aes"}, Timing::constant);
  show_refusal<BadArgument>("no such family", [&] { prepare(device, {"abacus"}); });
}

void use_queues(const Device& device) {
  const Device other = device.new_queue();
  const auto pinned = device.allocate_pinned<std::uint8_t>(8);
  std::iota(pinned.begin(), pinned.end(), 0);
  const auto buffer = device.allocate<std::uint8_t>(4);
  other.wait(device.copy_async(std::span(pinned.data(), 4), buffer));
  const Event copied = other.copy_async(buffer, std::span(pinned.data() + 4, 4));
  other.record().wait();
  show("queues", hex({pinned.data(), 8}), copied.done(), Event().done(), other == device);

  struct Enough {};
  const Watch watch([] { throw Enough(); });
  show_refusal<Enough>("a watched search", [&] { return search(device, {.test = ZeroBits{200}}); });
}

constexpr const char* own_kernel = R"(
  __kernel void use_headers(__global pk_uint32* out) {
    pk_uint32 state[16], block[16] = {0x61626380};
    block[15] = 24;
    pk_sha256_start(state);
    pk_sha256_compress(state, block);
    out[0] = state[0];

    const pk_uint32 text[16] = {0x636261};
    pk_blake3_start(state);
    pk_blake3_compress(state, text, 0, 3, PK_BLAKE3_CHUNK_START | PK_BLAKE3_CHUNK_END | PK_BLAKE3_ROOT, state);
    out[1] = state[0];
    out[2] = PK_BLAKE3_PARENT | PK_BLAKE3_KEYED_HASH | PK_BLAKE3_DERIVE_KEY_CONTEXT | PK_BLAKE3_DERIVE_KEY_MATERIAL;

    pk_uint64 lanes[25] = {0x06636261};
    lanes[16] = (pk_uint64)1 << 63;
    pk_keccak_permute(lanes);
    out[3] = (pk_uint32)lanes[0];

    __local pk_uint32 table[PK_AES_TABLE_WORDS];
    pk_uint32 keys[PK_AES_MAX_KEY_WORDS], inverse_keys[PK_AES_MAX_KEY_WORDS], secret[4] = {0};
    pk_aes_expand_key(secret, 10, keys);
    pk_aes_invert_keys(keys, 10, inverse_keys);
    pk_aes_encrypt(keys, 10, secret);
    out[4] = secret[0];
    pk_aes_fill_table(table, true, 0, 1);
    pk_aes_decrypt_by_table(table, inverse_keys, 10, secret);
    pk_aes_fill_table(table, false, 0, 1);
    pk_aes_encrypt_by_table(table, keys, 10, secret);
    pk_aes_decrypt(inverse_keys, 10, secret);
    out[5] = secret[0] | secret[1] | secret[2] | secret[3];

    pk_uint32 n = 1000003, a = 123456, b = 789, r_squared, sum;
    const pk_uint32 factor = pk_montgomery_prepare(&n, 1, &r_squared);
    pk_montgomery_add(&a, &b, &n, 1, &sum);
    pk_montgomery_subtract(&b, &a, &n, 1, &b);
    pk_montgomery_multiply(&sum, &r_squared, &n, factor, 1, &sum);
    pk_montgomery_multiply(&sum, &b, &n, factor, 1, &a);
    out[6] = a;
    out[7] = PK_MONTGOMERY_MAX_LIMBS >= 32;
  })";

void use_own_kernel(const Device& any) {
  const Device device = any.info().backend == "opencl" ? any : Device::open("opencl");
  std::string source;
  for (const char* name : {"sha256", "blake3", "keccak", "aes", "montgomery"}) source += kernel_header(device, name);
  source += own_kernel;

  cl_command_queue queue = opencl::queue_of(device);
  cl_context context = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&context), nullptr);
  const char* text = source.c_str();
  cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
  if (clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) != CL_SUCCESS)
    throw std::runtime_error("the kernel does not build");
  cl_kernel kernel = clCreateKernel(program, "use_headers", nullptr);

  const auto out = device.allocate<std::uint32_t>(8);
  const opencl::BufferRange range = opencl::buffer_of(out);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&range.buffer));
  const Event before = device.record();
  cl_event native = opencl::event_of(before);
  const std::size_t one = 1;
  clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 1, &native, nullptr);
  show("own kernel", list(device.download(out)), range.size, opencl::buffer_of(out.subview(2)).offset - range.offset);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  show_refusal<BadArgument>("no such header", [&] { return kernel_header(device, "abacus"); });
}

// It prints nothing, since only some devices can run it.
void use_own_stream([[maybe_unused]] const Device& device) {
#ifdef WITH_CUDA
  if (device.info().backend != "cuda") return;
  const auto owner = std::make_shared<Buffer<std::uint8_t>>(device.upload(counting(8)));
  const View<std::uint8_t> view = cuda::wrap(device, cuda::pointer_of(*owner), owner->size(), owner);
  cudaMemsetAsync(cuda::pointer_of(view), 7, view.size(), cuda::stream_of(device));
  const Device other = device.new_queue();
  const Event filled = device.record();
  cuda::wait_for_event(other, cuda::event_of(filled));
  cuda::wait_for_stream(other, cuda::stream_of(device));
  if (other.download(view) != Bytes(8, 7)) throw std::runtime_error("the library's stream is out of order");
  cuda::finish_all_streams(device);
#endif
}

void use_hash_functions(const Device& device) {
  const Bytes key = counting(32);
  const Names messages{"abc"};
  for (const HashFunction& function :
       {HashFunction::sha384(), HashFunction::sha512(), HashFunction::sha3_256(), HashFunction::sha3_512(),
        HashFunction::keccak256(), HashFunction::hmac_sha384(key), HashFunction::hmac_sha512(key),
        HashFunction::hmac_sha3_256(key), HashFunction::hmac_sha3_512(key), HashFunction::hmac_keccak256(key),
        HashFunction::sha256().with_key(key), HashFunction::blake3(), HashFunction::blake3(5),
        HashFunction::parse("BLAKE3-512"), HashFunction::blake3_keyed(key), HashFunction::blake3_keyed(key, 8),
        HashFunction::blake3_derive_key("a purpose"), HashFunction::blake3_derive_key("a purpose", 8)}) {
    const Bytes digest = hash(device, function, messages);
    show(function.name(), hex(digest), Hasher(function).update(messages[0]).finish() == digest);
  }
  show_refusal<BadArgument>("a key for X11", [&] { return HashFunction::x11().with_key(key); });

  const Bytes bytes = counting(5000);
  const Hasher::Reader read = [&](std::uint64_t offset, std::span<std::uint8_t> piece) {
    std::ranges::copy(std::span(bytes).subspan(offset, piece.size()), piece.begin());
  };
  show("pieces", hex(Hasher(HashFunction::blake3(8)).update(device, bytes).update(bytes.size(), read).finish()));

  const Bytes validity{0b0100};
  const auto digests = device.allocate<std::uint8_t>(8);
  hash(device, HashFunction::blake3(4),
       Messages::records(device.upload(bytes), 2, 3).with_validity(device.upload(validity), 1), digests)
      .check();
  show("nulls", hex(device.download(digests)),
       hex(hash(device, HashFunction::blake3(4), HostMessages::records(bytes, 3, 3).with_validity(validity))));
}

void use_x11(const Device& device) {
  const Bytes header = from_hex(dash_header);
  show(HashFunction::x11().name(), hex(hash(device, HashFunction::x11(), std::array{header})));

  using enum X11Stage;
  Bytes slot = counting(64);
  const auto slots = device.upload(slot);
  for (const X11Stage stage : {blake, bmw, groestl, skein, jh, keccak, luffa, cubehash, shavite, simd, echo}) {
    x11_stage(device, stage, slots);
    x11_stage(device, stage, slot);
  }
  show("stages", device.download(slots) == slot,
       device.download(slots.first(32)) == Hasher(HashFunction::x11()).update(counting(64)).finish());

  Bytes target(32, 0xff);
  target[0] = 0;
  show("dash", search(device, dash_puzzle(header), {28'917'690, 16}).value_or(Hit()).nonce,
       search(device, dash_puzzle(header, BitcoinTarget::from_bytes(target)), {0, 2000}).value_or(Hit()).nonce);
}

void use_merkle(const Device& device) {
  const MerkleFunction function(MerkleScheme::plain, HashFunction::sha512());
  const Names names{"ada", "grace", "edsger"};
  Bytes leaves = hash(device, merkle_leaf_function(function), names);
  const Bytes root = merkle_root(device, function, leaves);
  show("plain tree", function.scheme() == MerkleScheme::plain, function.hash().name(), function.node_size(), hex(root),
       merkle_root(device, function, names) == root, hex(merkle_root(device, MerkleScheme::plain, names)));

  const std::vector<std::uint64_t> indices{0, 1, 2};
  const auto tree = merkle_tree(device, function, device.upload(leaves));
  Bytes siblings(3 * merkle_proof_size(function, 3));
  merkle_prove(device, function, tree, indices, siblings);
  const auto queued_siblings = device.allocate<std::uint8_t>(siblings.size());
  merkle_prove(device, function, tree, device.upload(indices), queued_siblings).check();
  show("proofs", merkle_proof_size(function, 3, 2), siblings == stored("merkle.proofs"),
       device.download(queued_siblings) == siblings);

  MerkleHasher hasher(device, function, 0);
  hasher.update(leaves);
  show("tree in pieces", hasher.root() == root, hasher.proof() == device.download(queued_siblings.first(128)));

  const MerkleProofs proofs{
      .leaf_hashes = tree.front(), .indices = device.upload(indices), .siblings = queued_siblings, .leaf_count = 3};
  const auto queued_valid = device.allocate<std::uint8_t>(3);
  merkle_verify(device, function, proofs, tree.back(), queued_valid).check();
  leaves[64] ^= 1;
  const HostMerkleProofs changed{.leaf_hashes = leaves, .indices = indices, .siblings = siblings, .leaf_count = 3};
  Bytes valid(3);
  merkle_verify(device, function, changed, root, valid);
  show("verified", list(device.download(queued_valid)), list(valid));
  show_refusal<BadArgument>("a false proof", [&] { merkle_verify(device, function, changed, root); });
}

class Link : public Searcher {
 public:
  explicit Link(std::unique_ptr<Searcher> far_end) : far_end_(std::move(far_end)) {}

  [[nodiscard]] std::string name() const override { return "a link to " + far_end_->name(); }
  [[nodiscard]] std::size_t width() const override { return far_end_->width(); }
  [[nodiscard]] Candidates find(std::uint64_t from, std::uint32_t count) override {
    return far_end_->find(from, count);
  }
  void on_failure(const Error& error) override { show("failed", error.what()); }

 private:
  std::unique_ptr<Searcher> far_end_;
};

void use_search(const Device& device) {
  const Bytes digest = Hasher(HashFunction::sha256()).update("pin 4711").finish();
  const Puzzle puzzle{.prefix = bytes_of("pin "),
                      .nonce = NonceEncoding::parse("decimal"),
                      .test = Target{.bytes = digest, .exact = true}};
  SearchDevices linked{std::vector<Device>()};
  linked.searchers.push_back(std::make_shared<Link>(make_searcher(device, puzzle)));
  show("search", search(linked, puzzle, {0, 10'000}).value_or(Hit()).nonce, last_nonce_of(puzzle, {5, 10}),
       last_nonce_of({.nonce = NonceEncoding::parse("le:2")}));
}

void use_aes(const Device& device) {
  const Device other = device.new_queue();
  Aes::check_key_size(24);
  show_refusal<BadArgument>("half an XTS key", [] { AesXts::check_key_size(16); });
  Bytes bytes = counting(32);
  Aes(device, counting(16)).on(other).encrypt_ecb(bytes, bytes);
  show("another queue", hex(bytes));
  bytes = counting(32);
  AesXts(device, counting(32)).on(other).encrypt({.size = 16, .first = 3, .step = 8}, bytes, bytes);
  show("sector step", hex(bytes));
}

// The stored column has "red", a null and "green".
void use_columns(const Device& device) {
  const Aes aes(device, counting(32));
  const Bytes aad = bytes_of("colour"), validity{0b101};
  Bytes sealed = stored("column.sealed");
  const std::vector<std::int32_t> sealed_offsets{0, 31, 31, 64};
  const auto column = HostMessages::column(sealed, sealed_offsets).with_validity(validity);
  Bytes plain(opened_size(column));
  std::vector<std::int32_t> offsets(4);
  open_column(aes, aad, column, {plain, offsets});
  show("stored column", text_of(plain), list(offsets), sealed_value_overhead);

  const auto values =
      Messages::column(device.upload(plain), device.upload(offsets)).with_validity(device.upload(validity));
  const ColumnAad row_keys = Messages::records(device.upload(counting(3)), 3, 1);
  const auto queued = device.allocate<std::uint8_t>(sealed_size(values));
  const auto queued_offsets = device.allocate<std::int64_t>(4);
  seal_column(aes, row_keys, values, {queued, queued_offsets}).check();
  const auto again = Messages::column(queued, queued_offsets).with_validity(device.upload(validity));
  const auto opened = device.allocate<std::uint8_t>(opened_size(again));
  const auto queued_statuses = device.allocate<GcmStatus>(3);
  open_column(aes, row_keys, again, {opened, device.allocate<std::uint32_t>(4)}, queued_statuses).check();
  show("queued column", list(device.download(queued_offsets)), text_of(device.download(opened.first(8))),
       list(device.download(queued_statuses)));

  const auto records = HostMessages::records(plain, 2, 4);
  Bytes rows(sealed_size(records));
  seal_column(aes, HostColumnAad(records), records, HostColumnOutput(rows));
  open_column(aes, Messages::records(device.upload(plain), 2, 4), Messages::records(device.upload(rows), 2, 32),
              ColumnOutput(opened))
      .check();
  show("records", rows.size(), text_of(device.download(opened.first(8))));

  sealed[12] ^= 1;
  std::vector<GcmStatus> statuses(3);
  open_column(aes, aad, column, {plain, offsets}, statuses);
  show("changed column", hex(plain), list(statuses));
  show_refusal<AuthenticationFailed>("a wrong tag", [&] { open_column(aes, aad, column, {plain, offsets}); });
}

void use_streams(const Device& device) {
  const Bytes key = counting(stream_key_size), aad = bytes_of("v2");
  const auto open = [&](std::span<const std::uint8_t> sealed) {
    StreamOpener opener(device, key, aad);
    Bytes plain(StreamOpener::room_for(sealed.size()));
    std::size_t size = opener.update(sealed, plain);
    size += opener.finish(std::span(plain).subspan(size));
    return text_of(std::span(plain).first(size));
  };
  const Bytes old = stored("stream.sealed");
  show("stored stream", open(old));
  show_refusal<AuthenticationFailed>("a cut stream", [&] { return open(std::span(old).first(old.size() - 1)); });

  StreamSealer sealer(device, key, aad, Timing::constant);
  const auto sealed = device.allocate<std::uint8_t>(StreamSealer::room_for(3));
  std::size_t size = sealer.update(device.upload(bytes_of("new")), sealed);
  size += sealer.finish(sealed.subview(size));
  show("new stream", size, open(device.download(sealed.first(size))));
}

void use_integers(const Device& device) {
  const Integer a(device, "-1.5e+21");
  const Integer b = pow(Integer(device, 2), 89) - 1;
  show("bits", a & b, (a - 11) | 77, 77 ^ (a - 11), ~a);
  show("number theory", gcd(a, b + 1), gcd(a, 35), invert(a, b).value_or(a), invert(6, abs(a)).has_value(),
       is_probable_prime(b), is_probable_prime(b + 2), powmod(3, -b, 1'000'003));
  show("built-in operands", divide(a, 7).remainder, floor_divide(a, 7).remainder);

  Integer n(device);
  n = 12;
  n &= 10;
  n |= 3;
  n ^= b;
  ++n;
  n++;
  --n;
  const Integer before = n--;
  show("changes", before, n, static_cast<int>(n - b), static_cast<bool>(n), Integer::max_gcd_bits >= 1 << 24,
       Integer::max_prime_test_bits >= 1 << 20);
  show_refusal<LimitExceeded>("too long for a word", [&] { return static_cast<std::int64_t>(a); });
  std::cout << std::oct << a << ' ' << std::hex << std::uppercase << b << std::nouppercase << std::dec << '\n';

  const ShortInteger number = ShortInteger::parse("-1e10").value_or(ShortInteger{.limbs = {}, .negative = false});
  show("short", list(number.limbs), number.negative, number.to_string(), number.to_hex());
}

void use_modular(const Device& device) {
  const Words a{7, 10, 97}, b{5}, moduli{12, 15, 1'000'003};
  const Numbers queued_a{device.upload(a), 1}, queued_b{device.upload(b), 1}, queued_moduli{device.upload(moduli), 1};
  Words results(3);
  Bytes flags(3);
  const auto queued = device.allocate<std::uint32_t>(3);
  const auto queued_flags = device.allocate<std::uint8_t>(3);
  const auto show_results = [&](std::string_view label) {
    show(label, list(results), device.download(queued) == results);
  };
  const auto show_flags = [&](std::string_view label) {
    show(label, list(flags), device.download(queued_flags) == flags);
  };

  powmod(device, {a, 1}, {b, 1}, {moduli, 1}, results, Timing::constant);
  powmod(device, queued_a, queued_b, queued_moduli, queued, Timing::constant).check();
  show_results("powmod");
  invert(device, {a, 1}, {moduli, 1}, results, flags);
  invert(device, queued_a, queued_moduli, queued, queued_flags).check();
  show_results("invert");
  show_flags("found");
  gcd(device, {a, 1}, {moduli, 1}, results);
  gcd(device, queued_a, queued_moduli, queued);
  show_results("gcd");
  is_probable_prime(device, {a, 1}, flags);
  is_probable_prime(device, queued_a, queued_flags);
  show_flags("prime");

  const Modulus modulus(device, Words{77});
  const Modulus queued_modulus = Modulus(device, device.upload(Words{77})).on(device);
  show("modulus", modulus.width(), modulus.device() == device, max_modular_width >= 256);
  modulus.add({a, 1}, {b, 1}, results);
  queued_modulus.add(queued_a, queued_b, queued);
  show_results("add");
  modulus.subtract({b, 1}, {a, 1}, results);
  queued_modulus.subtract(queued_b, queued_a, queued);
  show_results("subtract");
  modulus.multiply({a, 1}, {b, 1}, results);
  queued_modulus.multiply(queued_a, queued_b, queued);
  show_results("multiply");
  modulus.power({a, 1}, {b, 1}, results);
  queued_modulus.power(queued_a, queued_b, queued, Timing::constant);
  show_results("power");
  modulus.invert({a, 1}, results, flags);
  queued_modulus.invert(queued_a, queued, queued_flags);
  show_results("inverse");
  show_flags("found");
}

}  // namespace

int main() try {
  std::cout << std::boolalpha;
  const Device device = Device::open();
  for (const auto use : {use_devices, use_queues, use_own_kernel, use_own_stream, use_hash_functions, use_x11,
                         use_merkle, use_search, use_aes, use_columns, use_streams, use_integers, use_modular}) {
    use(device);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
