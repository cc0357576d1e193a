#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace portakern::tools {

/// A file that appears whole or not at all, or standard output for "-". Every fault is a FileError.
///
/// It is written beside its place and renamed, so it may be the input too. A device or a pipe is written directly.
/// A process has one such file at a time, since a signal handler must find its draft.
class Output {
 public:
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::span<const std::uint8_t> bytes);
  void write(std::string_view text);
  void flush();

  /// Without this, a file is left as it was.
  void commit();

 private:
  std::string name_;
  std::filesystem::path target_;
  std::string draft_;
  std::FILE* file_ = stdout;
};

}  // namespace portakern::tools
