#include "host/binary_cache.hpp"

#include <fstream>
#include <functional>
#include <random>

#include <fmt/format.h>

namespace portakern::detail {
namespace {

constexpr std::size_t checksum_size = 16;
constexpr std::size_t largest_file = std::size_t{256} << 20;

std::string checksum(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>()(bytes)); }

}  // namespace

CachedBinary::CachedBinary(const std::filesystem::path& folder, std::string_view name, std::string key)
    : path_(folder / fmt::format("{}-{}.bin", name, checksum(key))), key_(std::move(key)) {
  key_ += '\0';  // So that no key is the start of another.
}

std::optional<std::string> CachedBinary::load() const {
  std::error_code error;
  const auto size = std::filesystem::file_size(path_, error);
  if (error || size <= checksum_size + key_.size() || size > largest_file) return std::nullopt;

  std::string content(size, '\0');
  std::ifstream(path_, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size));
  const std::string_view body = std::string_view(content).substr(checksum_size);
  if (!content.starts_with(checksum(body)) || !body.starts_with(key_)) return std::nullopt;
  return std::string(body.substr(key_.size()));
}

void CachedBinary::store(std::string_view binary) const {
  std::error_code error;
  std::filesystem::create_directories(path_.parent_path(), error);

  std::random_device random;
  auto draft = path_;
  draft += fmt::format(".{:08x}{:08x}.tmp", random(), random());
  const std::string body = key_ + std::string(binary);
  std::ofstream file(draft, std::ios::binary);
  file << checksum(body) << body;
  file.close();
  if (file) std::filesystem::rename(draft, path_, error);
  if (!file || error) std::filesystem::remove(draft, error);
}

}  // namespace portakern::detail
