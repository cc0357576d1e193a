#include "tools/portakern/search/checkpoint.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fmt/format.h>

#include "tools/common/exit_status.hpp"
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
    std::string operator()(const Target& test) const {
      return (test.exact ? "equals " : "target ") + to_hex(test.bytes);
    }
    std::string operator()(const BitcoinTarget& test) const { return "bitcoin " + to_hex(test.bytes); }
    std::string operator()(const AmoveoScore& test) const { return fmt::format("amoveo {}", test.difficulty); }
  };
  return fmt::format("{}\n{}\n{}\n{}\n{}\n", puzzle.function.name(), to_hex(puzzle.prefix), encoding,
                     to_hex(puzzle.suffix), std::visit(TestText(), puzzle.test));
}

// A file system that has no locks does not stop a search.
bool is_held_elsewhere(const Descriptor& file) {
  return flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

// Opens or makes the file, and locks it. Each save replaces it, so the lock counts only if the name still leads to it.
Descriptor lock(const std::string& path) {
  if (access(path.c_str(), F_OK) == 0 && !regular_file_at(path)) return {};  // Such as /dev/null.
  for (;;) {
    Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!file) {
      const std::error_code cause(errno, std::generic_category());
      file = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));  // That will do for a finished search.
      if (!file) throw FileError("write", path, cause);
    }
    if (is_held_elsewhere(file)) {
      throw BadArgument(fmt::format("{} is in use by another search; end that one, or name another file", path));
    }
    if (regular_file_behind(file.get()) == regular_file_at(path)) return file;
  }
}

}  // namespace

Checkpoint::Checkpoint(std::string path, const SearchJob& job)
    : path_(std::move(path)),
      last_distance_(last_nonce_of(job.puzzle, job.range) - job.range.from),
      identity_{{"puzzle", to_hex(Hasher(HashFunction::sha256()).update(description_of(job.puzzle)).finish())},
                {"from", std::to_string(job.range.from)},
                {"last", std::to_string(job.range.from + last_distance_)},
                {"all", job.all}} {
  if (path_ == "-" || Output("-").writes_into(path_)) {
    throw BadArgument("--checkpoint needs a file of its own, and not standard output");
  }
  lock_ = lock(path_);
}

SearchState Checkpoint::load() const {
  const auto refuse = [&](std::string_view cause) {
    return BadArgument(fmt::format("{} {}, and is left as it is; name another file", path_, cause));
  };
  const std::string text = Input(path_).read_text(longest_file);
  if (text.empty()) return {};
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

void Checkpoint::save(const SearchState& state) {
  nlohmann::ordered_json file{{"format", format_name}, {"version", version}};
  file.update(identity_);
  file["searched"] = std::to_string(state.searched);
  file["printed_a_hit"] = state.printed_a_hit;
  file["finished"] = state.finished;
  Output output(path_);
  output.write(file.dump(2) + '\n');
  // The new file is locked before it has the name, and the old one until it has lost it.
  Descriptor next_lock(fcntl(output.descriptor(), F_DUPFD_CLOEXEC, 0));
  flock(next_lock.get(), LOCK_EX | LOCK_NB);
  output.commit();
  lock_ = std::move(next_lock);
}

}  // namespace portakern::tools
