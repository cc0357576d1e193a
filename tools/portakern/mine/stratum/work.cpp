#include "tools/portakern/mine/stratum/work.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "tools/common/text.hpp"

namespace portakern::tools::stratum {
namespace {

constexpr std::size_t time_offset = 68;

Bytes joined(std::initializer_list<std::span<const std::uint8_t>> parts) {
  Bytes whole;
  for (const auto part : parts) std::ranges::copy(part, std::back_inserter(whole));
  return whole;
}

// Dash's tree is of SHA-256d too.
Bytes merkle_root(const Bytes& coinbase, const std::vector<Bytes>& branch) {
  const HashFunction sha256d = HashFunction::sha256d();
  Bytes root = Hasher(sha256d).update(coinbase).finish();
  for (const Bytes& sibling : branch) root = Hasher(sha256d).update(root).update(sibling).finish();
  return root;
}

}  // namespace

// Long division, a bit at a time, by the whole number that the double holds.
BitcoinTarget target_of(Difficulty difficulty) {
  int exponent = 0;
  const auto divisor = static_cast<std::uint64_t>(std::ldexp(std::frexp(difficulty.value, &exponent), 53));
  const int zeros = 208 + 53 - exponent;  // The dividend is 16 ones, and then these.
  BitcoinTarget target;
  std::uint64_t rest = 0;
  for (int bit = zeros + 15; bit >= 0; --bit) {
    rest = 2 * rest + (bit >= zeros ? 1 : 0);
    if (rest < divisor) continue;
    if (bit >= 256) {
      target.bytes.fill(0xff);
      break;
    }
    rest -= divisor;
    target.bytes.at(static_cast<std::size_t>(31 - bit / 8)) |= static_cast<std::uint8_t>(1 << bit % 8);
  }
  return target;
}

Work work_of(const Job& job, const ExtraNonce& extra_nonce, Difficulty difficulty, const HashFunction& function) {
  Work work{[job, extra_nonce, function, target = target_of(difficulty)](std::uint64_t number) {
    Bytes own_part(extra_nonce.own_size);
    for (auto byte = own_part.rbegin(); byte != own_part.rend(); ++byte, number >>= 8) {
      *byte = static_cast<std::uint8_t>(number);
    }
    const Bytes coinbase = joined({job.coinbase_start, extra_nonce.pools_part, own_part, job.coinbase_end});
    const Bytes root = merkle_root(coinbase, job.branch);
    const Puzzle puzzle{.function = function,
                        .prefix = joined({job.version, job.previous_hash, root, job.time, job.bits}),
                        .nonce = {NonceFormat::little_endian, 4},
                        .test = target};
    return Round{puzzle, {job.id, to_hex(own_part)}};
  }};
  if (extra_nonce.own_size < 8) work.rounds = std::uint64_t{1} << 8 * extra_nonce.own_size;
  return work;
}

std::vector<std::string> submission_of(const std::string& user, const Share& share) {
  const auto time = std::span(share.hit.message).subspan(time_offset, 4);
  return {user, share.labels.at(0), share.labels.at(1), to_hex(Bytes(time.rbegin(), time.rend())),
          fmt::format("{:08x}", share.hit.nonce)};
}

}  // namespace portakern::tools::stratum
