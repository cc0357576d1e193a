#include "tests/support/fixtures.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/settings.hpp"

namespace portakern::test {

namespace fs = std::filesystem;

std::string device_spec() {
  const std::string spec = detail::environment("PORTAKERN_DEVICE");
  return spec.empty() ? "cpu" : spec;
}

Bytes from_hex(std::string_view hex) {
  Bytes bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoul(std::string(hex.substr(i, 2)), nullptr, 16)));
  }
  return bytes;
}

std::string hex_of(std::span<const std::uint8_t> bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

Bytes Random::bytes(std::size_t count) {
  Bytes result(count);
  for (std::size_t i = 0; i < count; i += 8) {
    const std::uint64_t bits = word();
    std::memcpy(&result[i], &bits, std::min<std::size_t>(8, count - i));
  }
  return result;
}

Limbs Random::limbs(std::size_t count) {
  Limbs result(count);
  for (std::uint32_t& limb : result) limb = static_cast<std::uint32_t>(word());
  return result;
}

Limbs Random::limbs_with_runs(std::size_t count) {
  Limbs result = limbs(count);
  for (std::size_t start = 0; start < count;) {
    const std::size_t length = std::min(1 + (below(count) >> below(12)), count - start);
    const std::size_t kind = below(5);
    if (kind < 4) std::ranges::fill(std::span(result).subspan(start, length), kind < 2 ? 0U : ~0U);
    start += length;
  }
  return result;
}

Folder::Folder() {
  std::string pattern = fs::temp_directory_path() / "portakern-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  path_ = pattern;
}

Folder::~Folder() {
  std::error_code error;
  fs::remove_all(path_, error);
}

void Folder::write(const fs::path& name, std::string_view content) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << content;
}

void Folder::write(const fs::path& name, const Bytes& content) const {
  write(name, std::string_view(reinterpret_cast<const char*>(content.data()), content.size()));
}

std::string Folder::read(const fs::path& name) const {
  std::string content(fs::file_size(path_ / name), '\0');
  std::ifstream(path_ / name, std::ios::binary).read(content.data(), static_cast<std::streamsize>(content.size()));
  return content;
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> result;
  for (const auto& entry : fs::directory_iterator(path_)) result.push_back(entry.path().filename());
  std::sort(result.begin(), result.end());
  return result;
}

Folder::Result Folder::run(const std::string& command) const {
  const Folder capture;
  const std::string programs = fs::read_symlink("/proc/self/exe").parent_path();
  capture.write("script", fmt::format("set -o pipefail\ncd '{}'\nexport PATH='{}':$PATH PORTAKERN_DEVICE='{}'\n{}\n",
                                      path_.string(), programs, device_spec(), command));
  const int status =
      std::system(fmt::format("cd '{}' && bash script </dev/null >out 2>err", capture.path().string()).c_str());
  return {WEXITSTATUS(status), capture.read("out"), capture.read("err")};
}

}  // namespace portakern::test
