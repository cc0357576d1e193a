#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace portakern::detail {

/// One built program's place on disk. A cache that cannot be read or written only costs time, so neither throws.
///
/// The file holds a checksum, the whole key and the binary: drivers crash on a cut binary or on another's.
class CachedBinary {
 public:
  CachedBinary(const std::filesystem::path& folder, std::string_view name, std::string key);

  [[nodiscard]] std::optional<std::string> load() const;
  void store(std::string_view binary) const;

 private:
  std::filesystem::path path_;
  std::string key_;
};

}  // namespace portakern::detail
