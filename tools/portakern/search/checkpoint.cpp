#include "tools/portakern/search/checkpoint.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "lib/search/puzzle.hpp"
#include "tools/common/input.hpp"
#include "tools/common/output.hpp"
#include "tools/common/text.hpp"

namespace portakern::tools {
namespace {

constexpr const char* format_name = "portakern-search-checkpoint";
constexpr int version = 1;
constexpr std::size_t longest_file = 64 << 10;

// Stored files hold the digest of this text, so it never changes.
std::string description_of(const Puzzle& puzzle) {
  const auto [format, bytes] = puzzle.nonce;
  const std::string encoding = format == NonceFormat::decimal ? "decimal"
                               : format == NonceFormat::hex
                                   ? "hex"
                                   : fmt::format("{}:{}", format == NonceFormat::big_endian ? "be" : "le", bytes);
  struct TestText {
    std::string operator()(const ZeroBits& test) const { return fmt::format("zero-bits {}", test.count); }
    std::string operator()(const Target& test) const { return "target " + to_hex(test.bytes); }
    std::string operator()(const BitcoinTarget& test) const { return "bitcoin " + to_hex(test.bytes); }
    std::string operator()(const AmoveoScore& test) const { return fmt::format("amoveo {}", test.difficulty); }
  };
  return fmt::format("{}\n{}\n{}\n{}\n{}\n", puzzle.function.name(), to_hex(puzzle.prefix), encoding,
                     to_hex(puzzle.suffix), std::visit(TestText(), puzzle.test));
}

}  // namespace

Checkpoint::Checkpoint(std::string path, const SearchJob& job)
    : path_(std::move(path)),
      last_distance_(detail::CheckedPuzzle(job.puzzle).last_nonce_of(job.range) - job.range.from),
      identity_{{"puzzle", to_hex(Hasher(HashFunction::sha256()).update(description_of(job.puzzle)).finish())},
                {"from", std::to_string(job.range.from)},
                {"last", std::to_string(job.range.from + last_distance_)},
                {"all", job.all}} {
  if (path_ == "-") throw BadArgument("--checkpoint needs a file, and not standard output");
}

SearchState Checkpoint::load() const {
  if (!std::filesystem::exists(path_)) return {};
  const auto refuse = [&](std::string_view cause) {
    return BadArgument(fmt::format("{} {}, and is left as it is; name another file", path_, cause));
  };
  const std::string text = Input(path_).read_text(longest_file);
  if (text.empty()) return {};  // As mktemp leaves it.
  try {
    const auto file = nlohmann::ordered_json::parse(text);
    if (file.at("format") != format_name) throw refuse("is no checkpoint");
    if (file.at("version").get<int>() != version) throw refuse("is a checkpoint of a later version of portakern");
    for (const auto& [key, value] : identity_.items()) {
      if (file.at(key) != value) throw refuse(fmt::format("is the checkpoint of another search ('{}' differs)", key));
    }
    const SearchState state{naming(path_, [&] { return parse_count(file.at("searched").get<std::string>()); }),
                            file.at("printed_a_hit"), file.at("finished")};
    if (state.searched > last_distance_) throw refuse("has searched more than the range holds");
    return state;
  } catch (const nlohmann::json::exception& error) {
    throw refuse(fmt::format("is no checkpoint, or a damaged one ({})", error.what()));
  }
}

void Checkpoint::save(const SearchState& state) const {
  nlohmann::ordered_json file{{"format", format_name}, {"version", version}};
  file.update(identity_);
  file["searched"] = std::to_string(state.searched);
  file["printed_a_hit"] = state.printed_a_hit;
  file["finished"] = state.finished;
  Output output(path_);
  output.write(file.dump(2) + '\n');
  output.commit();
}

}  // namespace portakern::tools
