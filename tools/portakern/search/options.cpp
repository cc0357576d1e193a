#include <fmt/format.h>

#include "tools/common/text.hpp"
#include "tools/portakern/search/job.hpp"

namespace portakern::tools {
namespace {

std::vector<std::uint8_t> bytes_of(const std::string& text, std::string_view hex_option,
                                   const std::optional<std::string>& hex) {
  return hex ? naming(hex_option, [&] { return parse_hex(*hex); })
             : std::vector<std::uint8_t>(text.begin(), text.end());
}

std::uint32_t count_up_to(std::string_view option, const std::string& text, std::uint64_t most) {
  const std::uint64_t count = naming(option, [&] { return parse_count(text); });
  if (count <= most) return static_cast<std::uint32_t>(count);
  throw BadArgument(fmt::format("{} is {}; with this hash it is at most {}", option, count, most));
}

BitcoinTarget header_target(const std::string& hex) {
  return BitcoinTarget::from_bytes(naming("--target", [&] { return parse_hex(hex, sizeof(BitcoinTarget)); }));
}

Puzzle puzzle_of(const SearchOptions& options) {
  if (options.bitcoin) {
    const auto header = bytes_of("", "--bitcoin", options.bitcoin);
    return options.target ? bitcoin_puzzle(header, header_target(*options.target)) : bitcoin_puzzle(header);
  }
  if (options.dash) {
    const auto header = bytes_of("", "--dash", options.dash);
    return options.target ? dash_puzzle(header, header_target(*options.target)) : dash_puzzle(header);
  }
  if (!options.nonce) throw BadArgument("say how the nonce is written: --nonce be:BYTES, le:BYTES, decimal or hex");
  Puzzle puzzle{HashFunction::parse(options.algorithm), bytes_of(options.prefix, "--prefix-hex", options.prefix_hex),
                naming("--nonce", [&] { return NonceEncoding::parse(*options.nonce); }),
                bytes_of(options.suffix, "--suffix-hex", options.suffix_hex)};
  const std::size_t digest_bits = 8 * puzzle.function.digest_size();
  if (options.zero_bits) {
    puzzle.test = ZeroBits{count_up_to("--zero-bits", *options.zero_bits, digest_bits)};
  } else if (options.target) {
    puzzle.test = Target{naming("--target", [&] { return parse_hex(*options.target, digest_bits / 8); })};
  } else if (options.equals) {
    puzzle.test = Target{naming("--equals", [&] { return parse_hex(*options.equals, digest_bits / 8); }), true};
  } else if (options.amoveo) {
    puzzle.test = AmoveoScore{count_up_to("--amoveo", *options.amoveo, 256 * digest_bits - 1)};
  } else {
    throw BadArgument("say what a hit is: --zero-bits N, --target HEX, --equals HEX or --amoveo DIFFICULTY");
  }
  return puzzle;
}

}  // namespace

SearchJob job_of(const SearchOptions& options) {
  SearchJob job{puzzle_of(options), {naming("--from", [&] { return parse_count(options.from); })}, options.all};
  if (options.count) job.range.count = naming("--count", [&] { return parse_count(*options.count); });
  // Before a device is opened or a checkpoint is written.
  static_cast<void>(last_nonce_of(job.puzzle, job.range));
  return job;
}

}  // namespace portakern::tools
