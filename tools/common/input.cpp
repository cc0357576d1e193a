#include "tools/common/input.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include <fmt/format.h>

#include <portakern/error.hpp>

#include "tools/common/exit_status.hpp"

namespace portakern::tools {
namespace {

constexpr std::string_view spool_name = "a temporary file (TMPDIR chooses its folder)";

}  // namespace

Input::Input(const std::string& path) : name_(path == "-" ? "standard input" : path), file_(stdin, leave_open) {
  if (path == "-") return;
  file_ = {std::fopen(path.c_str(), "rbe"), std::fclose};
  if (!file_) throw FileError("read", name_);
}

std::uint64_t Input::size() const {
  struct stat status {};
  const bool regular = fstat(fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode);
  return regular ? static_cast<std::uint64_t>(status.st_size) : 0;
}

std::size_t Input::read(std::span<std::uint8_t> bytes) {
  const std::size_t count = std::fread(bytes.data(), 1, bytes.size(), file_.get());
  if (std::ferror(file_.get()) != 0) throw FileError("read", name_);
  if (spool_ && std::fwrite(bytes.data(), 1, count, spool_.get()) != count) throw FileError("write", spool_name);
  return count;
}

std::pair<std::uint64_t, std::uint64_t> Input::skip_to_end() {
  const auto end = static_cast<off_t>(size());
  const off_t start = ftello(file_.get());
  if (start < 0 || start >= end || fseeko(file_.get(), end, SEEK_SET) != 0) return {0, 0};
  return {start, end - start};
}

void Input::read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) throw FileError("read", name_);
    if (count == 0) throw FileError("read", name_ + ", which has become shorter", make_error_code(std::errc::io_error));
    offset += static_cast<std::uint64_t>(count);
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void Input::prepare_second_pass() {
  if (size() > 0) {
    second_start_ = ftello(file_.get());
    rereads_in_place_ = true;
    return;
  }
  std::error_code error;
  std::string pattern = std::filesystem::temp_directory_path(error) / "portakern-XXXXXX";
  const int descriptor = error ? -1 : mkstemp(pattern.data());
  if (descriptor < 0 || unlink(pattern.c_str()) != 0) throw FileError("make", spool_name);
  spool_.reset(fdopen(descriptor, "w+b"));
  if (!spool_) throw FileError("make", spool_name);
}

void Input::start_second_pass() {
  if (spool_) {
    if (std::fflush(spool_.get()) != 0) throw FileError("write", spool_name);
    file_ = std::move(spool_);
  }
  if (fseeko(file_.get(), second_start_, SEEK_SET) != 0) throw FileError("read", name_);
}

std::string Input::read_text(std::size_t limit) {
  std::string text;
  std::vector<std::uint8_t> piece(std::size_t{1} << 16);
  for (std::size_t count = 1; count > 0;) {
    if (std::max<std::size_t>(size(), text.size()) > limit) {
      throw LimitExceeded(fmt::format("{} is too long: the limit is {} bytes", name_, limit));
    }
    count = read(piece);
    text.append(reinterpret_cast<const char*>(piece.data()), count);
  }
  text.erase(0, mark_size(text));
  return text;
}

std::size_t Input::mark_size(std::string_view start) const {
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    throw BadArgument(fmt::format("{} is UTF-16 text; save it as UTF-8", name_));
  }
  return start.starts_with("\xef\xbb\xbf") ? 3 : 0;
}

}  // namespace portakern::tools
