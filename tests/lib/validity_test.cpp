#include "tests/support/columns.hpp"

namespace portakern::test {
namespace {

bool is_valid(const Bytes& validity, std::size_t bit) { return (validity.at(bit / 8) >> bit % 8 & 1) != 0; }

Bytes with_nulls(Bytes digests, std::size_t size, const Bytes& validity, std::size_t offset) {
  for (std::size_t i = 0; i < digests.size(); ++i) {
    if (!is_valid(validity, offset + i / size)) digests[i] = 0;
  }
  return digests;
}

Bytes hash_on_device(const HashFunction& function, const Messages& messages) {
  const Guarded digests(Bytes(messages.count() * function.digest_size(), 7), 3);
  hash(device(), function, messages, digests.view()).check();
  return digests.content();
}

TEST_CASE("a null's digest is zeros, in every form and from any bit") {
  Random random(1);
  for (const KnownHash& known : {known_sha256(), known_cubehash({1, 1, 9, 1, 40}), known_blake3(), known_blake3(70)}) {
    for (const std::size_t longest : {20U, 3000U, 400'000U}) {
      Sizes sizes(longest > 3000 ? 9 : 300);
      for (std::size_t& size : sizes) size = random.below(4) == 0 ? 0 : random.below(longest);
      const Column column(sizes, 2);
      const std::size_t offset = random.below(70);
      const Bytes validity = random.bytes((offset + sizes.size() + 7) / 8);
      const HashFunction& function = known.function;
      CAPTURE(function.name(), longest, offset);
      const Bytes expected = with_nulls(column.digests(known), function.digest_size(), validity, offset);
      const auto on_device = Messages::column(device().upload(column.bytes), device().upload(column.offsets), longest);
      CHECK((hash_on_device(function, on_device.with_validity(Guarded(validity, 1).view(), offset)) == expected));
      CHECK((hash(device(), function,
                  HostMessages::column(column.bytes, column.offsets).with_validity(validity, offset)) == expected));
      CHECK((hash(device(), function, HostMessages(column.list).with_validity(validity, offset)) == expected));

      const Column even(Sizes(9, longest));
      const Bytes of_records = with_nulls(even.digests(known), function.digest_size(), validity, offset);
      const auto records = Messages::records(device().upload(even.bytes), 9, longest);
      CHECK((hash_on_device(function, records.with_validity(device().upload(validity), offset)) == of_records));
      CHECK((hash(device(), function, HostMessages::records(even.bytes, 9, longest).with_validity(validity, offset)) ==
             of_records));
    }
  }
}

TEST_CASE("only its offsets make a null a bad item", "[tiny]") {
  const KnownHash known = known_sha256();
  const Column column({3, 90, 0});
  const Bytes validity{0b101};
  const Bytes expected = with_nulls(column.digests(known), 32, validity, 0);
  const auto bytes = device().upload(column.bytes);
  const auto on_device =
      Messages::column(bytes, device().upload(column.offsets), 3).with_validity(device().upload(validity));
  CHECK(hash_on_device(known.function, on_device) == expected);
  const std::vector<std::uint64_t> bits{24, 9999, 0};
  CHECK(hash_on_device(known.function, on_device.with_bit_lengths(device().upload(bits))) == expected);
  CHECK(hash(device(), known.function,
             HostMessages::column(column.bytes, column.offsets).with_bit_lengths(bits).with_validity(validity)) ==
        expected);

  const std::vector<std::int32_t> backwards{0, 3, 2, 2};
  CHECK_REFUSED(
      BadArgument,
      hash_on_device(known.function,
                     Messages::column(bytes, device().upload(backwards), 3).with_validity(device().upload(validity))),
      "item 1 ");
  CHECK_REFUSED(BadArgument,
                hash(device(), known.function, HostMessages::column(column.bytes, backwards).with_validity(validity)),
                "item 1 ");
}

TEST_CASE("validity bits are absent, or reach the last message") {
  const KnownHash known = known_sha256();
  const Column column({1, 2, 3});
  const HostMessages messages(column.list);
  CHECK(hash(device(), known.function, messages.with_validity({}, 5)) == column.digests(known));
  CHECK_NOTHROW(messages.with_validity(Bytes(1), 5));
  CHECK_REFUSED(BadArgument, messages.with_validity(Bytes(1), 6), "too few for 3 messages from bit 6");
  const auto bytes = device().upload(Bytes(1));
  CHECK_REFUSED(BadArgument, Messages::records(bytes, 1, 1).with_validity(bytes, ~std::size_t{0}), "too few");
}

TEST_CASE("digests may replace a column's offsets or its validity bits") {
  const KnownHash known = known_sha256();
  const Column column(Sizes(3000, 5));
  const Bytes validity = Random(2).bytes(3000 / 8);
  for (const bool over_offsets : {false, true}) {
    const auto digests = device().allocate<std::uint8_t>(32 * 3000);
    const View<std::int32_t> offsets =
        over_offsets ? digests.as<std::int32_t>().first(3001) : device().allocate<std::int32_t>(3001);
    const View<std::uint8_t> bits =
        over_offsets ? device().allocate<std::uint8_t>(validity.size()) : digests.first(validity.size());
    device().copy(column.offsets, offsets);
    device().copy(validity, bits);
    hash(device(), known.function, Messages::column(device().upload(column.bytes), offsets, 5).with_validity(bits),
         digests)
        .check();
    CHECK((device().download(digests) == with_nulls(column.digests(known), 32, validity, 0)));
  }
}

}  // namespace
}  // namespace portakern::test
