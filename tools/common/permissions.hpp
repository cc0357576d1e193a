#pragma once

#include <sys/types.h>

#include <string>

namespace portakern::tools {

/// Who may use a file.
class Permissions {
 public:
  /// These throw FileError.
  static Permissions of(const std::string& path);
  static Permissions of(int descriptor, const std::string& name);

  /// The bits for a new file that no one may use who may not use this one. Its owner is the caller. They are wider if
  /// it is to have the same group, and no ACL.
  [[nodiscard]] mode_t bound(bool for_same_group) const;
  [[nodiscard]] bool has_same_group_as(const Permissions& other) const;

  /// Gives them to a file that is its owner's alone. Where the system refuses a part, no one gains by that.
  void give_to(int descriptor) const;

 private:
  template <class Stat, class GetAttribute>
  Permissions(const std::string& name, const Stat& read_status, const GetAttribute& read_attribute);

  uid_t owner_ = 0;
  gid_t group_ = 0;
  mode_t mode_ = 0;
  std::string acl_;  // As the system stores it, and empty if the mode says all.
};

}  // namespace portakern::tools
