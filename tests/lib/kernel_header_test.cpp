#include <portakern/kernel_header.hpp>

#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gmp.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/user_kernels.hpp"

namespace portakern::test {
namespace {

constexpr std::size_t record_words = 64;
constexpr std::size_t record_count = 64;

struct UserKernel {
  static inline std::string_view kernel_name;
  detail::Parameter<View<std::uint32_t>> records;

  [[nodiscard]] auto arguments() const { return std::tie(records); }
};

Bytes bytes_at(std::span<const std::uint32_t> record, std::size_t first, std::size_t count) {
  const auto* const start = reinterpret_cast<const std::uint8_t*>(&record[first]);
  return {start, start + 4 * count};
}

Bytes with_words_reversed(Bytes bytes) {
  for (auto word = bytes.begin(); word != bytes.end(); word += 4) std::reverse(word, word + 4);
  return bytes;
}

using ItemWords = std::span<std::uint32_t>;

// `make` shapes each random record, and `check` sees it before and after the kernel.
void run(std::string_view kernel, const std::function<void(ItemWords)>& make,
         const std::function<void(ItemWords, ItemWords)>& check) {
  for (const detail::Recipe& recipe : user_recipes()) {
    CAPTURE(recipe.name, kernel);
    Limbs before = Random(1).limbs_with_runs(record_count * record_words);
    const auto record = [](Limbs& all, std::size_t i) {
      return ItemWords(all).subspan(i * record_words, record_words);
    };
    for (std::size_t i = 0; i < record_count; ++i) make(record(before, i));
    const auto records = device().upload(before);
    const detail::Program program(device(), recipe);
    CHECK(program.fallback_cause().empty());
    UserKernel::kernel_name = kernel;
    program.launch(program.grid_for(record_count, 1), UserKernel{records});
    Limbs after = device().download(records);
    for (std::size_t i = 0; i < record_count; ++i) check(record(before, i), record(after, i));
  }
}

void check_hashes() {
  Random random(2);
  const auto pad_for_sha256 = [&](ItemWords block) {
    std::ranges::copy(random.limbs(13), block.begin());
    std::ranges::copy(Limbs{0x80000000, 0, 13 * 32}, &block[13]);
  };
  run("compress", pad_for_sha256, [](ItemWords in, ItemWords out) {
    CHECK(with_words_reversed(bytes_at(out, 0, 8)) == openssl_sha256(with_words_reversed(bytes_at(in, 0, 13))));
    CHECK(bytes_at(out, 8, 16) == known_blake3(64).oracle(bytes_at(in, 0, 16)));
  });
  const auto pad_for_sha3 = [&](ItemWords state) {
    std::ranges::fill(state, 0);
    std::ranges::copy(random.limbs(33), state.begin());
    state[33] = 0x80000006;
  };
  run("permute", pad_for_sha3, [](ItemWords in, ItemWords out) {
    CHECK(bytes_at(out, 0, 8) == openssl_digest("SHA3-256", bytes_at(in, 0, 33)));
  });
}

void check_aes(std::string_view kernel, std::size_t key_words, bool decrypts) {
  Random random(3);
  const auto make = [&](ItemWords record) { std::ranges::copy(random.limbs(16), record.begin()); };
  run(kernel, make, [&](ItemWords in, ItemWords out) {
    CHECK(openssl_encrypt("ecb", bytes_at(in, 0, key_words), {}, bytes_at(decrypts ? out : in, 8, 8)) ==
          bytes_at(decrypts ? in : out, 8, 8));
  });
}

void check_montgomery(std::string_view kernel, std::size_t width) {
  Random random(4);
  const auto make = [&](ItemWords record) {
    for (std::size_t i = 0; i < 3; ++i) std::ranges::copy(random.limbs_with_runs(width), &record[16 * i]);
    record[32] |= record[32] < 2 ? 3U : 1U;
  };
  run(kernel, make, [&](ItemWords in, ItemWords out) {
    const mpz_class a = mpz_of(in.first(width));
    const mpz_class b = mpz_of(in.subspan(16, width));
    const mpz_class n = mpz_of(in.subspan(32, width));
    CHECK(mpz_of(out.first(width)) == ((a * a - b * b) % n + n) % n);
  });
}

TEST_CASE("a user's kernels get right answers from the headers, tuned or as installed") {
  check_hashes();
  check_aes("encrypt_128", 4, false);
  check_aes("decrypt_192", 6, true);
  check_aes("encrypt_256", 8, false);
  check_montgomery("squares_1", 1);
  check_montgomery("squares_8", 8);
  check_montgomery("squares_12", 12);
}

TEST_CASE("a kernel header has the device's abilities, and an unknown one is refused") {
  CHECK(
      contains(detail::kernel_header_for(detail::amd_variant("gfx90a"), "aes"), "#define PK_DETAIL_HAS_BYTE_PERMUTE"));
  CHECK(kernel_header(device(), "aes").ends_with("#line 1\n"));
  CHECK_REFUSED(BadArgument, kernel_header(device(), "../aes/table"), "montgomery");
}

}  // namespace
}  // namespace portakern::test
