#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tools/common/descriptor.hpp"
#include "tools/common/draft.hpp"
#include "tools/common/input.hpp"

namespace portakern::tools {

/// Who may use an output file that is new, and whether it must be.
struct NewFile {
  /// A file whose content the output reveals. A new one is open to no more users than that is.
  const Input* reveals = nullptr;
  bool is_private = false;  ///< For its owner only.
  bool replaces = true;
};

/// Where a command's results go. Every fault of the file is a FileError.
///
/// A regular file is written as a draft, so it appears whole or not at all, and may be the input too. It gets the
/// permissions of the one that it replaces. Written directly are "-" for standard output, a descriptor such as
/// /dev/stdout or /dev/fd/3, a device and a pipe.
class Output {
 public:
  /// Whether a command writes no byte before it has read the one at the same place.
  enum class Pace { any, behind_input };

  /// Make it before a device is opened, whose driver has descriptors of its own.
  explicit Output(const std::string& path, const NewFile& new_file = {});

  /// Throws BadArgument if this is the key's file.
  void protect_key(const Input& key) const;
  /// Throws BadArgument if what is written would run into what is still to be read.
  void protect_input(const Input& input, Pace pace = Pace::any) const;

  [[nodiscard]] bool is_draft() const { return draft_.has_value(); }
  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }
  /// Whether this replaces `input`, which then lives on under another name.
  [[nodiscard]] bool leaves_a_link_to(const Input& input) const;
  [[nodiscard]] bool writes_into(const std::string& path) const;
  /// Whether `path` leads to this draft, now or once it is committed.
  [[nodiscard]] bool replaces(const std::string& path) const;
  [[nodiscard]] bool has_failed() const { return std::ferror(file_.get()) != 0; }
  /// Of the file that it writes into directly, when this was made.
  [[nodiscard]] bool was_empty() const { return was_empty_; }

  void write(std::span<const std::uint8_t> bytes);
  void write(std::string_view text);
  void flush();

  /// Without this, a file is left as it was.
  void commit();

 private:
  /// Returns a descriptor of the caller's own, or -1 and sets errno.
  int open_path(const std::string& path, const NewFile& new_file);
  Draft& start_draft(const std::filesystem::path& target, const NewFile& new_file);
  [[nodiscard]] bool is_file_of(const Input& input) const;

  std::string name_;
  std::optional<FileId> old_file_;  // The regular file that is written into or replaced.
  bool was_empty_ = false;
  bool replaces_;
  std::optional<Draft> draft_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace portakern::tools
