#include "tools/common/draft.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <random>

#include <fmt/format.h>

#include "tools/common/exit_status.hpp"
#include "tools/common/interruption.hpp"

namespace portakern::tools {
namespace {

// Without privileges, this is the only way to give an unnamed file a name.
std::string path_through_proc(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

}  // namespace

Draft::Draft(std::filesystem::path target, std::string name, mode_t mode)
    : target_(std::move(target)), name_(std::move(name)) {
  const std::filesystem::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
  std::random_device random;
  hidden_path_ = folder / fmt::format(".portakern-{:08x}{:08x}", random(), random());
  file_ = Descriptor(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (file_ && access(path_through_proc(file_).c_str(), F_OK) == 0) return;

  remove_when_killed(hidden_path_.c_str());
  const int named = open(hidden_path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
  if (named < 0) {
    remove_when_killed(nullptr);
    throw FileError("write", name_);
  }
  file_ = Descriptor(named);
  is_named_ = true;
}

Draft::~Draft() {
  if (is_named_) unlink(hidden_path_.c_str());
  remove_when_killed(nullptr);
}

void Draft::publish(bool replaces) {
  // It may replace the only copy of the input, so it reaches the disk first.
  if (fsync(file_.get()) != 0) throw FileError("write", name_);
  if (!is_named_) {
    // A link replaces no file, so the hidden name is needed for a moment.
    remove_when_killed(hidden_path_.c_str());
    is_named_ =
        linkat(AT_FDCWD, path_through_proc(file_).c_str(), AT_FDCWD, hidden_path_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }
  // An empty file claims the name against any other that has come meanwhile. Not every file system has links.
  const auto claims_name = [&] {
    return static_cast<bool>(Descriptor(open(target_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600)));
  };
  if (!is_named_ || !(replaces || claims_name()) || std::rename(hidden_path_.c_str(), target_.c_str()) != 0)
    throw FileError("write", name_);
  is_named_ = false;
}

}  // namespace portakern::tools
