#include "tests/support/jobs.hpp"

#include <portakern/portakern.hpp>

#include "tests/support/aes.hpp"
#include "tests/support/oracles.hpp"

namespace portakern::test {

bool small_job_is_right(const Device& device, std::uint64_t seed) {
  Random random(seed);
  const Bytes key = random.bytes(16);
  const Bytes plain = random.bytes(10'000);
  Bytes cipher(plain.size());
  Aes(device, key).encrypt_ecb(plain, cipher);

  const Bytes message = random.bytes(64);
  const auto slot = device.upload(message);
  x11_cubehash(device, device.upload(Limbs{5}), 5, slot).check();

  const Puzzle puzzle = amoveo_puzzle(random.bytes(32), random.bytes(15), 3 * 256);
  const auto hit = search(device, puzzle, {0, 50});

  const Integer factor = (Integer(device, 1) << 4000) + 1;
  const Integer product = factor * (factor - 2);

  return cipher == openssl_encrypt("ecb", key, {}, plain) && device.download(slot) == plain_cubehash(message) && hit &&
         hit->nonce == plain_hits(puzzle, 0, 50).at(0) && product.to_limbs() == Limbs(250, ~0U);
}

// The batches, whose hosts do more than launch.
bool small_batches_are_right(const Device& device, std::uint64_t seed) {
  Random random(seed);
  const std::vector<Bytes> leaves{random.bytes(70), random.bytes(5000), random.bytes(3)};
  std::vector<Bytes> leaf_hashes = leaves;
  for (Bytes& leaf : leaf_hashes) leaf = plain_merkle_leaf(MerkleScheme::rfc6962, leaf);
  const MerkleNode root = merkle_root(device, MerkleScheme::rfc6962, HostMessages(leaves));

  Limbs powers{3, 5};
  powmod(device, {powers, 1}, {Limbs{4}, 1}, {Limbs{50, 601}, 1}, powers);
  Limbs inverses{3, 4};
  Modulus(device, Limbs{10}).invert({inverses, 1}, inverses);
  Bytes primes(2);
  is_probable_prime(device, {Limbs{2003, 2021}, 1}, primes);
  return inverses == Limbs{7, 0} && primes == Bytes{1, 0} &&
         hex_of(root) == hex_of(plain_merkle_root(MerkleScheme::rfc6962, leaf_hashes)) && powers == Limbs{31, 24};
}

bool small_ciphers_are_right(const Device& device, std::uint64_t seed) {
  Random random(seed);
  const Bytes key = random.bytes(32);
  const Bytes iv = random.bytes(16);
  const Bytes plain = random.bytes(100);
  const Aes aes(device, key);
  Bytes counted(plain.size());
  aes.ctr(iv, plain, counted);
  const auto sectors = device.upload(plain);
  AesXts(device, key).encrypt({40, 3}, sectors, sectors);

  const Sealed expected = openssl_encrypt_gcm(key, iv, iv, plain);
  Sealed sealed{plain, Bytes(16)};
  const std::array messages{GcmMessage{.size = plain.size(), .iv_size = iv.size(), .aad_size = iv.size()}};
  encrypt_gcm(aes, HostGcmBatch{messages, iv, iv}, plain, sealed.text, sealed.tag);
  const auto opened = device.upload(expected.text);
  decrypt_gcm(aes, iv, iv, opened, device.upload(expected.tag), opened).check();

  return counted == openssl_encrypt("ctr", key, iv, plain) && sealed.text == expected.text &&
         sealed.tag == expected.tag && device.download(sectors) == openssl_encrypt_xts(key, {40, 3}, plain) &&
         device.download(opened) == plain;
}

bool small_streams_are_right(const Device& device, std::uint64_t seed) {
  Random random(seed);
  const Bytes key = random.bytes(16);
  const Bytes iv = random.bytes(16);
  const Bytes plain = random.bytes(64);
  const Aes aes(device, key);
  Bytes text = openssl_encrypt("cbc", key, iv, plain);
  AesStream::cbc(aes, Direction::decrypt, iv, Padding::none).update(text, text);

  Bytes tag(16);
  GcmEncryptor encryptor(aes, iv);
  encryptor.update(text, text);
  encryptor.finish(tag);

  MerkleHasher tree(device, MerkleScheme::bitcoin);
  tree.update(plain);
  const KnownHash keyed = known_hmac(key);
  return tag == openssl_encrypt_gcm(key, iv, {}, plain).tag &&
         hex_of(tree.finish()) == hex_of(known_sha256d().oracle(plain)) &&
         Hasher(keyed.function).update(device, device.upload(plain)).finish() == keyed.oracle(plain);
}

bool small_sealing_is_right(const Device& device, std::uint64_t seed) {
  Random random(seed);
  const Bytes key = random.bytes(32);
  const Bytes plain = random.bytes(40);
  const Aes aes(device, key);
  const Messages records = Messages::records(device.upload(plain), 4, 10);
  const auto sealed = device.allocate<std::uint8_t>(sealed_size(records));
  seal_column(aes, key, records, ColumnOutput(sealed)).check();
  Bytes opened(plain.size());
  open_column(aes, key, HostMessages::records(device.download(sealed), 4, 38), HostColumnOutput(opened));

  StreamSealer sealer(device, key);
  Bytes stream(96);
  sealer.update(plain, stream);
  sealer.finish(stream);
  return opened == plain && stream == openssl_seal_stream(key, {}, stream, plain);
}

bool work_on_two_queues_is_right(const Device& device, std::uint64_t seed) {
  Random random(seed);
  const Bytes key = random.bytes(16);
  const Bytes iv = random.bytes(12);
  const Bytes plain = random.bytes(500);
  const Device second = device.new_queue();
  const Aes aes(device, key);
  const auto pinned = device.allocate_pinned<std::uint8_t>(plain.size() + 16);
  std::ranges::copy(plain, pinned.begin());
  const auto bytes = device.allocate<std::uint8_t>(pinned.size());
  const auto text = bytes.first(plain.size());
  const auto tag = bytes.subview(plain.size());

  device.wait(second.copy_async(std::span(pinned).first(plain.size()), text));
  encrypt_gcm(aes, iv, {}, text, text, tag);
  second.wait(device.record());
  const Verdict verdict = decrypt_gcm(aes.on(second), iv, {}, text, tag, text);
  second.copy_async(bytes, pinned).wait();
  verdict.check();
  return hex_of(pinned) == hex_of(plain) + hex_of(openssl_encrypt_gcm(key, iv, {}, plain).tag);
}

}  // namespace portakern::test
