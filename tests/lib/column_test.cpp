#include <portakern/aes_column.hpp>

#include <bit>
#include <set>

#include "lib/aes/gcm_short.hpp"
#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/columns.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

using Statuses = std::vector<GcmStatus>;
using ValueList = std::vector<Bytes>;

const Bytes column_key = Random(1).bytes(32);

template <class Offset>
ValueList split(const Bytes& bytes, const std::vector<Offset>& offsets) {
  ValueList values;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i)
    values.emplace_back(bytes.begin() + static_cast<std::ptrdiff_t>(offsets[i]),
                        bytes.begin() + static_cast<std::ptrdiff_t>(offsets[i + 1]));
  return values;
}

// What OpenSSL makes of a value, with the IV that `sealed` has.
Bytes sealed_again(const Bytes& sealed, const Bytes& aad, const Bytes& plain) {
  Bytes value(sealed.begin(), sealed.begin() + static_cast<std::ptrdiff_t>(std::min<std::size_t>(sealed.size(), 12)));
  const Sealed expected = openssl_encrypt_gcm(column_key, value, aad, plain);
  for (const Bytes& part : {expected.text, expected.tag}) value.insert(value.end(), part.begin(), part.end());
  return value;
}

// A call in either form, on a column that the host has. The validity bits start at bit 3.
template <class Offset>
struct Call {
  struct Result {
    Bytes bytes;
    std::vector<Offset> offsets;
    Statuses statuses;
  };

  [[nodiscard]] Result on_host(bool seals, const Bytes& bytes, const std::vector<Offset>& offsets) const {
    const HostMessages in = HostMessages::column(bytes, offsets).with_validity(validity, 3);
    Result result{Bytes(seals ? sealed_size(in) : opened_size(in)), offsets, Statuses(in.count(), GcmStatus{9})};
    const HostColumnAad all = own_aad != nullptr ? HostColumnAad(own_aad->list) : shared_aad;
    const HostColumnOutput out(result.bytes, result.offsets);
    seals ? seal_column(aes, all, in, out, result.statuses) : open_column(aes, all, in, out, result.statuses);
    CHECK(result.bytes.size() == static_cast<std::size_t>(result.offsets.back()));
    return result;
  }

  [[nodiscard]] Result on_device(bool seals, const Bytes& bytes, const std::vector<Offset>& offsets) const {
    const Device& on = aes.device();
    const Guarded in_bytes(bytes, bytes.size() % 7, on);
    const Messages in = Messages::column(in_bytes.view(), on.upload(offsets)).with_validity(on.upload(validity), 3);
    const Guarded out_bytes(Bytes(seals ? sealed_size(in) : opened_size(in), 0xee), bytes.size() % 5, on);
    const Guarded out_offsets(offsets, 1, on);
    const auto statuses = on.allocate<GcmStatus>(in.count());
    const ColumnAad all = own_aad != nullptr
                              ? ColumnAad(Messages::column(on.upload(own_aad->bytes), on.upload(own_aad->offsets)))
                              : shared_aad;
    const ColumnOutput out(out_bytes.view(), out_offsets.view());
    static_cast<void>(seals ? seal_column(aes, all, in, out, statuses) : open_column(aes, all, in, out, statuses));
    return {out_bytes.content(), out_offsets.content(), on.download(statuses)};
  }

  [[nodiscard]] bool is_null(std::size_t i) const {
    return !validity.empty() && (validity[(i + 3) / 8] >> (i + 3) % 8 & 1) == 0;
  }
  [[nodiscard]] Bytes aad_of(std::size_t i) const {
    return own_aad != nullptr ? Bytes(own_aad->list[i].begin(), own_aad->list[i].end()) : shared_aad;
  }

  Aes aes;
  Bytes validity{};
  Bytes shared_aad{};
  const Column<>* own_aad = nullptr;
};

// Seals in each form, and opens in the other, with one value damaged.
template <class Offset>
void check_sealing(const Call<Offset>& call, const Sizes& sizes) {
  const Column<Offset> column(sizes, 9);
  for (const bool seals_on_host : {false, true}) {
    CAPTURE(sizes.size(), seals_on_host);
    auto sealed = seals_on_host ? call.on_host(true, column.bytes, column.offsets)
                                : call.on_device(true, column.bytes, column.offsets);
    ValueList plain = split(column.bytes, column.offsets);
    const ValueList values = split(sealed.bytes, sealed.offsets);
    ValueList expected;
    std::size_t damaged = sizes.size();
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if (call.is_null(i)) plain[i].clear();
      expected.push_back(call.is_null(i) ? Bytes() : sealed_again(values[i], call.aad_of(i), plain[i]));
      if (!plain[i].empty() && (damaged == sizes.size() || i < sizes.size() / 2)) damaged = i;
    }
    Statuses statuses(sizes.size());
    CHECK((values == expected && sealed.offsets[0] == 0 && sealed.statuses == statuses));

    sealed.bytes[static_cast<std::size_t>(sealed.offsets.at(damaged)) + sizes.size() % values[damaged].size()] ^= 0x10;
    std::ranges::fill(plain[damaged], 0);
    statuses[damaged] = GcmStatus::wrong_tag;
    const auto opened = seals_on_host ? call.on_device(false, sealed.bytes, sealed.offsets)
                                      : call.on_host(false, sealed.bytes, sealed.offsets);
    CHECK((split(opened.bytes, opened.offsets) == plain && opened.statuses == statuses));
  }
}

Sizes sizes_below(Random& random, std::size_t count, std::size_t limit) {
  Sizes sizes(count);
  for (std::size_t& size : sizes) size = random.below(limit);
  return sizes;
}

TEST_CASE("a tiny column is sealed and opened", "[tiny]") {
  check_sealing(Call<std::int32_t>{Aes(device(), column_key), {0b1101'0111}, {1, 2}}, {3, 20, 5, 0, 33});
}

TEST_CASE("sealed columns equal OpenSSL's values, keep their nulls, and a wrong tag harms one value") {
  Random random(2);
  const Aes aes(device_with_both_cores(), column_key, GENERATE(Timing::fastest, Timing::constant));
  for (const std::size_t limit : {20U, 90U, 700U, 5000U, 40'000U}) {
    Sizes sizes = sizes_below(random, 30 + 100'000 / limit / 4, limit);
    check_sealing(Call<std::int32_t>{aes}, sizes);
    sizes[7] = 30 * limit;
    const Column<> own_aad(sizes_below(random, sizes.size(), 40), 2);
    check_sealing(Call<std::int64_t>{aes, random.bytes(sizes.size() / 8 + 2), {}, &own_aad}, sizes);
    check_sealing(Call<std::uint32_t>{aes, random.bytes(sizes.size() / 8 + 2), random.bytes(limit / 5)}, sizes);
  }
}

TEST_CASE("a column goes in slices on the device, and in chunks past the budget on the host") {
  Random random(3);
  Rig rig;
  rig.settings.memory_limit = 1 << 20;
  Sizes sizes = sizes_below(random, 4000, 30);
  sizes[3000] = 70'000;
  check_sealing(Call<std::int32_t>{Aes(rig.open(), column_key), random.bytes(501), random.bytes(5)}, sizes);
  CHECK(std::ranges::count(rig.launches, "column_describe", &Rig::Launch::kernel) > 6);
}

TEST_CASE("records become records, with no offsets and in one pass, and no IV comes twice") {
  Rig rig;
  const Device on = rig.open();
  const Aes aes(on, column_key);
  const Bytes plain = Random(4).bytes(100 * 40);
  const Messages records = Messages::records(on.upload(plain), 100, 32, 40);
  const auto sealed = on.allocate<std::uint8_t>(sealed_size(records));
  std::set<Bytes> ivs;
  for (int call = 0; call < 4; ++call) {
    Bytes values(100 * 60);
    if (call % 2 == 0) {
      seal_column(aes, {}, HostMessages::records(plain, 100, 32, 40), HostColumnOutput(values));
    } else {
      seal_column(aes, {}, records, ColumnOutput(sealed)).check();
      values = on.download(sealed);
    }
    for (std::size_t i = 0; i < 100; ++i) {
      const Bytes value(values.data() + 60 * i, values.data() + 60 * (i + 1));
      CHECK(value == sealed_again(value, {}, {&plain[40 * i], &plain[40 * i + 32]}));
      ivs.emplace(value.begin(), value.begin() + 12);
    }
  }
  CHECK(ivs.size() == 400);
  const auto opened = on.allocate<std::uint8_t>(3200);
  open_column(aes, {}, Messages::records(sealed, 100, 60), ColumnOutput(opened)).check();
  CHECK(hex_of(on.download(opened.subview(3168))) == hex_of(std::span(plain).subspan(3960, 32)));
  CHECK(std::ranges::count(rig.launches, "gcm_hash", &Rig::Launch::kernel) == 0);
}

TEST_CASE("a value of any size among short ones is found, and only a long one costs more passes") {
  Rig rig;
  const Aes aes(rig.open(), column_key);
  const auto passes = [&] { return std::ranges::count(rig.launches, "gcm_hash", &Rig::Launch::kernel); };
  Sizes sizes(300, 8);
  check_sealing(Call<std::int32_t>{aes}, sizes);
  CHECK(passes() == 0);

  const std::size_t long_size = detail::ShortGcm(aes.key(), Direction::encrypt, sizes.size(), {16}).limit();
  for (sizes[200] = long_size - 4; sizes[200] <= long_size; ++sizes[200])
    check_sealing(Call<std::int32_t>{aes, {}, {1, 2}}, sizes);
  CHECK(passes() > 0);
}

TEST_CASE("columns of long values are right on each side of the size that takes the general passes") {
  const Aes aes(device(), column_key);
  for (const std::size_t size : {20'001U, 130'003U, 132'005U}) check_sealing(Call<std::int32_t>{aes}, Sizes(3, size));
}

TEST_CASE("a column's IVs count up through all 96 bits") {
  const auto iv = [](std::uint64_t high, std::uint64_t low, std::uint64_t index) {
    return hex_of(std::bit_cast<std::array<std::uint8_t, 16>>(core::gcm_counted_iv({high, low}, index))).substr(0, 24);
  };
  CHECK(iv(0x01020304, 0x05060708ffffffff, 2) == "010203040506070900000001");
  CHECK(iv(7, ~std::uint64_t{0}, 1) == "000000080000000000000000");
  CHECK(iv(0xffffffff, ~std::uint64_t{0}, 3) == "000000000000000000000002");
}

TEST_CASE("on the device, a value with bad offsets, no room or no tag is marked, and the others are done") {
  constexpr GcmStatus done = GcmStatus::done;
  constexpr GcmStatus bad = GcmStatus::bad_message;
  const Aes aes(device(), column_key);
  const auto bytes = device().upload(Bytes(10, 7));
  const Guarded out(Bytes(70));
  const auto offsets = device().allocate<std::int32_t>(5);
  const auto statuses = device().allocate<GcmStatus>(4);
  const Messages values = Messages::column(bytes, device().upload(std::vector{4, 6, 2, 5, 9}));
  CHECK_REFUSED(BadArgument, seal_column(aes, {}, values, {out.view(), offsets}, statuses).check(), "value 1");
  CHECK((device().download(statuses) == Statuses{done, bad, done, bad}));
  CHECK(device().download(offsets) == std::vector{0, 30, 30, 61, 70});
  CHECK(split(out.content(), std::vector{61, 70})[0] == Bytes(9));

  const auto opened = device().allocate<std::int32_t>(5);
  const Messages aad = Messages::column(bytes, device().upload(std::vector{0, 0, 0, 0, 11}));
  CHECK_REFUSED(
      AuthenticationFailed,
      open_column(aes, aad, Messages::column(out.view(), offsets), {device().upload(Bytes(5)), opened}, statuses)
          .check(),
      "value 1");
  CHECK((device().download(statuses) == Statuses{done, GcmStatus::wrong_tag, done, bad}));
  CHECK(device().download(opened) == std::vector{0, 2, 2, 5, 5});
}

TEST_CASE("what the host can see of a column is refused before anything is written") {
  const Aes aes(device(), column_key);
  const std::vector<std::string> names{"ada", "grace"};
  Bytes out(64, 1);
  std::vector<std::int32_t> offsets(3, 1);
  std::vector<std::int32_t> too_few(2);
  const std::array<std::uint64_t, 2> bits{8, 8};
  CHECK_REFUSED(BadArgument, seal_column(aes, {}, names, {std::span(out).first(63), offsets}), "needs 64");
  CHECK_REFUSED(BadArgument, seal_column(aes, {}, names, {out, too_few}), "2 values take 3");
  CHECK_REFUSED(BadArgument, seal_column(aes, {}, names, HostColumnOutput(out)), "no offsets");
  CHECK_REFUSED(BadArgument, seal_column(aes, HostMessages(std::span(names).first(1)), names, {out, offsets}),
                "for 1 of 2");
  CHECK_REFUSED(BadArgument, seal_column(aes, out, names, {out, offsets}), "overlaps");
  CHECK_REFUSED(BadArgument, seal_column(aes, {}, HostMessages::records(out, 2, 1), {out, offsets}), "overlaps");
  CHECK_REFUSED(BadArgument, seal_column(aes, {}, HostMessages(names).with_bit_lengths(bits), {out, offsets}),
                "whole bytes");
  CHECK_REFUSED(BadArgument,
                seal_column(aes, {}, HostMessages::column(column_key, std::vector{0, 5, 4}), {out, offsets}), "item 1");
  const Bytes mebibyte(1 << 20);
  CHECK(sealed_size(HostMessages::records(mebibyte, 5000, 1 << 20, 0)) == 5000 * ((std::size_t{1} << 20) + 28));
  CHECK((out == Bytes(64, 1) && offsets == std::vector{1, 1, 1}));
  CHECK_REFUSED(AuthenticationFailed, open_column(aes, {}, names, {out, offsets}), "value 0");

  const auto on_device = device().upload(out);
  CHECK_REFUSED(BadArgument,
                seal_column(aes, {}, Messages::records(device().upload(out), 2, 5), ColumnOutput(on_device)),
                "needs 66");
  const auto one_offset = device().upload(std::vector{5});
  seal_column(aes, {}, Messages::records({}, 0, 0), {on_device, one_offset}).check();
  CHECK(device().download(one_offset) == std::vector{0});
}

}  // namespace
}  // namespace portakern::test
