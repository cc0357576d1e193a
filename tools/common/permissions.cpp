#include "tools/common/permissions.hpp"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "tools/common/exit_status.hpp"

namespace portakern::tools {
namespace {

constexpr const char* acl_attribute = "system.posix_acl_access";

bool means_no_acl(int error) { return error == ENODATA || error == ENOTSUP; }

}  // namespace

template <class Stat, class GetAttribute>
Permissions::Permissions(const std::string& name, const Stat& read_status, const GetAttribute& read_attribute)
    : acl_(XATTR_SIZE_MAX, '\0') {
  struct stat status {};
  if (read_status(&status) != 0) throw FileError("read the permissions of", name);
  owner_ = status.st_uid;
  group_ = status.st_gid;
  mode_ = status.st_mode & 0777U;
  const ssize_t size = read_attribute(acl_.data(), acl_.size());
  if (size < 0 && !means_no_acl(errno)) throw FileError("read the permissions of", name);
  acl_.resize(size < 0 ? 0 : static_cast<std::size_t>(size));
}

Permissions Permissions::of(const std::string& path) {
  return {path, [&](struct stat* status) { return stat(path.c_str(), status); },
          [&](char* value, std::size_t room) { return getxattr(path.c_str(), acl_attribute, value, room); }};
}

Permissions Permissions::of(int descriptor, const std::string& name) {
  return {name, [&](struct stat* status) { return fstat(descriptor, status); },
          [&](char* value, std::size_t room) { return fgetxattr(descriptor, acl_attribute, value, room); }};
}

mode_t Permissions::bound(bool for_same_group) const {
  if (!acl_.empty()) return 0600;  // It may shut out anyone.
  // Under another group, a user may change from the group to the others, or back.
  const mode_t of_both = mode_ >> 3 & mode_ & 06U;
  return 0600U | (for_same_group ? mode_ & 066U : of_both << 3 | of_both);
}

bool Permissions::has_same_group_as(const Permissions& other) const {
  return group_ == other.group_ && acl_.empty() && other.acl_.empty();
}

void Permissions::give_to(int descriptor) const {
  const bool same_group =
      fchown(descriptor, owner_, group_) == 0 || fchown(descriptor, static_cast<uid_t>(-1), group_) == 0;
  // An ACL sets the mode too.
  if (same_group && !acl_.empty() && fsetxattr(descriptor, acl_attribute, acl_.data(), acl_.size(), 0) == 0) return;
  // The group's bits would bring an ACL to life that the file has got from its folder.
  if (fremovexattr(descriptor, acl_attribute) != 0 && !means_no_acl(errno)) return;
  fchmod(descriptor, same_group && acl_.empty() ? mode_ : (mode_ & 0700U) | (bound(false) & 077U));
}

}  // namespace portakern::tools
