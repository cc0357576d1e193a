#include <portakern/merkle.hpp>

#include "lib/hash/short.hpp"
#include "tests/support/columns.hpp"

namespace portakern::test {
namespace {

// Enough messages for the kernel of single blocks, which repeat all sizes up to `longest`.
Column<> many_short(const HashFunction& function, std::size_t longest) {
  std::size_t count = 1001;
  while (!detail::suits_short_kernel(device(), function.plan(), count, longest)) count += 10'000;
  Sizes sizes(count);
  for (std::size_t i = 0; i < count; ++i) sizes[i] = (i + 1) * 11 % (longest + 1);
  return Column(sizes);
}

TEST_CASE("many messages of one block are hashed, up to both ends of their bytes") {
  for (const KnownHash& known : {known_sha256(), known_hmac(Bytes(3))})
    check_column(known, many_short(known.function, 55), 1);
  const KnownHash keyed = known_blake3_keyed(Bytes(32, 1), 50);
  const Column column = many_short(keyed.function, 64);
  const Bytes expected = column.digests(keyed);
  const Guarded digests(Bytes(expected.size()), 3);
  hash(device(), keyed.function, Messages::column(Guarded(column.bytes, 2).view(), device().upload(column.offsets), 64),
       digests.view())
      .check();
  CHECK((digests.content() == expected));

  const KnownHash leaf{merkle_leaf_function(MerkleScheme::rfc6962), [](auto message) {
                         return plain_merkle_leaf(MerkleScheme::rfc6962, {message.begin(), message.end()});
                       }};
  check_column(leaf, many_short(leaf.function, 53), 0);
}

TEST_CASE("a few longer messages among many of one block are hashed too") {
  for (const KnownHash& known : {known_sha256(), known_blake3()}) {
    Sizes sizes(many_short(known.function, 0).list.size(), 9);
    for (const std::size_t size : {55U, 56U, 63U, 64U, 65U, 1025U, 300'000U}) sizes[size % 1000] = size;
    check_column(known, Column(sizes), 0);
  }
}

TEST_CASE("among many messages of one block, a longer null is no fault, and a bad offset is") {
  const KnownHash known = known_sha256();
  Column column = many_short(known.function, 20);
  Bytes expected = column.digests(known);
  Bytes validity(column.list.size() / 8 + 1, 0xff);
  validity[1] = 0;  // Of messages 8 to 15, of which the first now has all their bytes.
  std::fill_n(&column.offsets[9], 7, column.offsets[16]);
  std::fill_n(&expected[32 * 8], 32 * 8, 0);
  const Guarded digests(Bytes(expected.size(), 7));
  const auto run = [&](std::optional<std::size_t> longest) {
    const auto messages = Messages::column(device().upload(column.bytes), device().upload(column.offsets), longest);
    hash(device(), known.function, messages.with_validity(device().upload(validity)), digests.view()).check();
  };
  for (const auto longest : {std::optional<std::size_t>(), {20}}) {
    device().zero(digests.view());
    run(longest);
    CHECK((digests.content() == expected));
  }
  column.offsets[501] = -1;
  CHECK_REFUSED(BadArgument, run({}), "item 500 ");
  CHECK_REFUSED(BadArgument, run(20), "item 500 ");
  CHECK((digests.content() == expected));
}

}  // namespace
}  // namespace portakern::test
