#pragma once

#include <filesystem>
#include <string>

#include "tools/common/descriptor.hpp"

namespace portakern::tools {

/// A new file that takes the place of `target` once it is whole. Every fault is a FileError that speaks of `name`.
///
/// Until then it has no name, so nothing stays however the process ends. On a file system that cannot do that, it has a
/// hidden one, which a signal handler removes; so a process has one draft at a time.
class Draft {
 public:
  /// The umask, or the folder's default ACL, narrows `mode`.
  Draft(std::filesystem::path target, std::string name, mode_t mode);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] int descriptor() const { return file_.get(); }
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }

  void publish(bool replaces = true);

 private:
  std::filesystem::path target_;
  std::string name_;
  std::string hidden_path_;
  Descriptor file_;
  bool is_named_ = false;
};

}  // namespace portakern::tools
