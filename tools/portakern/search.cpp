#include <algorithm>
#include <limits>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <portakern/search.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

BigEndianNonce parse_encoding(std::string_view text) {
  if (text.size() != 4 || !text.starts_with("be:") || text[3] < '1' || text[3] > '8') {
    throw BadArgument(fmt::format("--nonce is '{}'; give be:1 to be:8", text));
  }
  return {static_cast<unsigned>(text[3] - '0')};
}

Puzzle puzzle_of(const SearchOptions& options) {
  if (options.algorithm != "sha256")
    throw BadArgument(fmt::format("-a is '{}'; search takes sha256", options.algorithm));
  Puzzle puzzle;
  puzzle.prefix = options.prefix_hex ? naming("--prefix-hex", [&] { return parse_hex(*options.prefix_hex); })
                                     : std::vector<std::uint8_t>(options.prefix.begin(), options.prefix.end());
  puzzle.nonce = parse_encoding(options.nonce);
  const std::uint64_t difficulty = naming("--amoveo", [&] { return parse_count(options.amoveo); });
  if (difficulty > std::numeric_limits<std::uint16_t>::max()) {
    throw BadArgument(
        fmt::format("--amoveo is {}; a difficulty is at most 65535, which asks for 256 zero bits", difficulty));
  }
  puzzle.test.difficulty = static_cast<std::uint32_t>(difficulty);
  return puzzle;
}

NonceRange range_of(const SearchOptions& options) {
  NonceRange range{naming("--from", [&] { return parse_count(options.from); })};
  if (options.count) range.count = naming("--count", [&] { return parse_count(*options.count); });
  return range;
}

std::string line_for(const Hit& hit, bool json) {
  if (!json) return fmt::format("{} {}\n", hit.nonce, to_hex(hit.digest));
  const nlohmann::ordered_json object{
      {"nonce", std::to_string(hit.nonce)}, {"digest", to_hex(hit.digest)}, {"message", to_hex(hit.message)}};
  return object.dump() + '\n';
}

}  // namespace

int run_search(const SearchOptions& options) {
  const Puzzle puzzle = puzzle_of(options);
  const NonceRange range = range_of(options);
  const Device device = open_chosen_device(options.device);
  Output output("-");
  ProgressLine progress(device, "H");
  bool found = false;

  const auto print = [&](const Hit& hit) {
    progress.clear();
    output.write(line_for(hit, options.json));
    found = true;
  };
  const Control control{.progress = [&](double tried, double total) {
    output.flush();  // So that Ctrl-C loses no hit.
    progress.show(tried, total);
  }};
  if (options.all) {
    search_all(device, puzzle, range, print, control);
  } else if (const auto hit = search(device, puzzle, range, control)) {
    print(*hit);
  }

  progress.clear();
  if (!found) fmt::print(stderr, "portakern: the range has no hit\n");
  return found ? done : negative_answer;
}

}  // namespace portakern::tools
