#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>

namespace portakern::tools {

/// Owns a file descriptor or, where that is negative, none.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

/// A file, by whatever name.
struct FileId {
  dev_t device = 0;
  ino_t inode = 0;

  friend bool operator==(const FileId&, const FileId&) = default;
};

/// Nothing for anything else. Links are followed.
std::optional<FileId> regular_file_at(const std::string& path);
std::optional<FileId> regular_file_behind(int descriptor);

/// Whether what one of them reads is lost to the other.
bool are_one_pipe(int first, int second);

/// Keeps a closed standard input, output or error unusable, so that no file which is opened later takes its place.
void reserve_standard_descriptors();

}  // namespace portakern::tools
