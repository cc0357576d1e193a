#include "tools/common/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>

#include <fmt/format.h>

#include <portakern/error.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/permissions.hpp"

namespace portakern::tools {
namespace {

namespace fs = std::filesystem;

struct stat status_of(int descriptor) {
  struct stat status {};
  fstat(descriptor, &status);
  return status;
}

// Empty if it is not there.
fs::path real_folder_of(const fs::path& path) {
  std::error_code unknown;
  return fs::canonical(path.has_parent_path() ? path.parent_path() : ".", unknown);
}

// Such a link stands for an open file. Its text is at best a name that the file once had.
bool names_a_descriptor(const fs::path& path) {
  const fs::path folder = real_folder_of(path);
  return folder.string().starts_with("/proc/") && folder.filename() == "fd";
}

// A link is written through, even one to a file that is not there yet.
fs::path behind_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code unknown;
  for (int i = 0; i < most_links && fs::is_symlink(path, unknown) && !names_a_descriptor(path); ++i) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

// A copy of our own descriptor shares its place in the file. Another process's can only be opened anew.
int open_descriptor(const fs::path& path) {
  std::error_code unknown;
  if (!real_folder_of(path).string().starts_with((fs::canonical("/proc/self", unknown) / "").string())) {
    return open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  }
  const std::string text = path.filename();
  int number = -1;
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size();
  // One that closes on exec cannot have come from the parent.
  if (is_number && fcntl(number, F_GETFD) == 0 && (fcntl(number, F_GETFL) & O_ACCMODE) != O_RDONLY) {
    return fcntl(number, F_DUPFD_CLOEXEC, 0);
  }
  errno = EBADF;
  return -1;
}

}  // namespace

Output::Output(const std::string& path, const NewFile& new_file)
    : name_(path == "-" ? "standard output" : path), replaces_(new_file.replaces), file_(stdout, leave_open) {
  if (path != "-") {
    Descriptor opened(open_path(path, new_file));
    file_ = {opened ? fdopen(opened.get(), "wb") : nullptr, std::fclose};
    if (!file_) throw FileError("write", name_);
    opened.release();
  }
  if (draft_) return;
  old_file_ = regular_file_behind(descriptor());
  was_empty_ = status_of(descriptor()).st_size == 0;
}

int Output::open_path(const std::string& path, const NewFile& new_file) {
  const fs::path target = behind_links(path);
  if (names_a_descriptor(target)) return open_descriptor(target);
  const bool exists = access(path.c_str(), W_OK) == 0;
  if (!exists && (errno != ENOENT || path.empty())) return -1;
  old_file_ = regular_file_at(path);
  if (old_file_ && !replaces_) throw BadArgument(fmt::format("{} is there already, and is not replaced", name_));
  if (exists && !old_file_) return open(path.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC);
  return fcntl(start_draft(target, new_file).descriptor(), F_DUPFD_CLOEXEC, 0);
}

Draft& Output::start_draft(const fs::path& target, const NewFile& new_file) {
  if (old_file_) {
    Draft& draft = draft_.emplace(target, name_, 0600);
    Permissions::of(name_).give_to(draft.descriptor());
    return draft;
  }
  if (new_file.is_private) return draft_.emplace(target, name_, 0600);
  const Input* const secret = new_file.reveals;
  if (secret == nullptr || !regular_file_behind(secret->descriptor())) return draft_.emplace(target, name_, 0666);
  // Only a first try shows which group and ACL the folder gives to a new file.
  const auto source = Permissions::of(secret->descriptor(), secret->name());
  Draft& draft = draft_.emplace(target, name_, source.bound(true));
  if (Permissions::of(draft.descriptor(), name_).has_same_group_as(source)) return draft;
  return draft_.emplace(target, name_, source.bound(false));
}

bool Output::is_file_of(const Input& input) const {
  return old_file_ && old_file_ == regular_file_behind(input.descriptor());
}

void Output::protect_key(const Input& key) const {
  if (is_file_of(key))
    throw BadArgument(fmt::format("{} is the key's file, and the key would be lost; write to another", name_));
}

void Output::protect_input(const Input& input, Pace pace) const {
  if (draft_ || !is_file_of(input)) return;
  const bool overwrites_what_was_read = pace == Pace::behind_input && !was_empty_ &&
                                        (fcntl(descriptor(), F_GETFL) & O_APPEND) == 0 &&
                                        lseek(descriptor(), 0, SEEK_CUR) <= lseek(input.descriptor(), 0, SEEK_CUR);
  if (overwrites_what_was_read) return;
  throw BadArgument(fmt::format("{} is both the input and {}; write to another file", input.name(), name_));
}

bool Output::leaves_a_link_to(const Input& input) const {
  return draft_ && is_file_of(input) && status_of(input.descriptor()).st_nlink > 1;
}

bool Output::writes_into(const std::string& path) const {
  return !draft_ && old_file_ && old_file_ == regular_file_at(path);
}

bool Output::replaces(const std::string& path) const {
  const auto file = draft_ ? regular_file_at(path) : std::nullopt;
  if (!draft_ || !file) return false;
  // Another hard link keeps the old content.
  std::error_code unknown;
  return file == regular_file_behind(descriptor()) ||
         (file == old_file_ && fs::canonical(path, unknown) == fs::canonical(draft_->target(), unknown));
}

void Output::write(std::span<const std::uint8_t> bytes) {
  write(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

void Output::write(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size())
    throw FileError("write", name_);
}

void Output::flush() {
  if (std::fflush(file_.get()) != 0) throw FileError("write", name_);
}

void Output::commit() {
  flush();
  if (draft_) draft_->publish(replaces_);
}

}  // namespace portakern::tools
