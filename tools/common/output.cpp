#include "tools/common/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <random>
#include <utility>

#include <fmt/core.h>

#include "tools/common/exit_status.hpp"
#include "tools/common/interruption.hpp"

namespace portakern::tools {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> draft_to_remove = nullptr;

extern "C" void remove_draft_and_die(int signal) {
  if (const char* draft = draft_to_remove.load()) unlink(draft);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void remove_draft_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction now {};
    sigaction(signal, nullptr, &now);
    // An ignored signal, as under nohup, and a held one end nothing.
    if (now.sa_handler != SIG_IGN && !HeldInterruption::holds(now.sa_handler))
      std::signal(signal, remove_draft_and_die);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // The write fails instead.
}

// A link is written through, even one to a file that is not there yet.
fs::path behind_links(fs::path path) {
  constexpr int most_links = 40;
  for (int i = 0; i < most_links && fs::is_symlink(path); ++i) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

Output::Output(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  if (path == "-") return;
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT || path.empty()) throw FileError("write", name_);
  if (exists && !S_ISREG(old.st_mode)) {
    file_ = std::fopen(path.c_str(), "wb");
    if (file_ == nullptr) throw FileError("write", name_);
    return;
  }

  target_ = behind_links(path);
  std::random_device random;
  draft_ = target_.parent_path() / fmt::format(".portakern-{:08x}{:08x}", random(), random());
  remove_draft_on_signals();
  draft_to_remove = draft_.c_str();
  // A private file stays private, also while it is written.
  const int descriptor = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  file_ = descriptor >= 0 ? fdopen(descriptor, "wb") : nullptr;
  if (file_ == nullptr) {
    draft_to_remove = nullptr;
    throw FileError("write", name_);
  }
  if (exists) {
    // Where the old group cannot be kept, its rights must not go to ours.
    const bool same_group =
        fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
    fchmod(descriptor, old.st_mode & (same_group ? 0777U : 0707U));
  }
}

Output::~Output() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  draft_to_remove = nullptr;
}

void Output::write(std::span<const std::uint8_t> bytes) {
  write(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

void Output::write(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), file_) != text.size()) throw FileError("write", name_);
}

void Output::flush() {
  if (std::fflush(file_) != 0) throw FileError("write", name_);
}

void Output::commit() {
  flush();
  if (draft_.empty()) return;
  // The draft may replace the only copy of the input, so it reaches the disk first.
  if (fsync(fileno(file_)) != 0 || std::fclose(std::exchange(file_, nullptr)) != 0 ||
      std::rename(draft_.c_str(), target_.c_str()) != 0) {
    throw FileError("write", name_);
  }
}

}  // namespace portakern::tools
