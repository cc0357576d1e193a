#include <fmt/core.h>

#include <portakern/cubehash.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/input.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

constexpr std::size_t slot_size = 64;
constexpr std::size_t batch_size = std::size_t{16} << 20;

void check_options(const HashOptions& options) {
  if (options.algorithm == "cubehash512") {
    throw BadArgument(
        "cubehash512 names two functions: cubehash16/32-512, which X11 uses, and cubehash16+16/32+32-512; say which");
  }
  if ((options.algorithm != "cubehash16/32-512" && options.algorithm != "cubehash160+16/32+160-512") ||
      !options.lines) {
    throw BadArgument("hash works on 64-byte lines with X11's CubeHash: give -a cubehash16/32-512 --lines");
  }
}

std::vector<std::uint8_t> message_of(std::string_view line, bool hex) {
  auto message = hex ? parse_hex(line) : std::vector<std::uint8_t>(line.begin(), line.end());
  if (message.size() != slot_size) {
    throw BadArgument(
        fmt::format("the message has {} bytes, and must have 64 (with --hex, 128 digits)", message.size()));
  }
  return message;
}

void hash_lines(const Device& device, Input& input, bool hex, Output& output) {
  ProgressLine progress(device, "B");
  std::vector<std::uint8_t> slots;
  double bytes_read = 0;
  const auto hash_batch = [&] {
    x11_cubehash(device, slots);
    progress.clear();
    for (std::size_t i = 0; i < slots.size(); i += slot_size)
      output.write(to_hex(std::span(slots).subspan(i, slot_size)) + '\n');
    slots.clear();
    progress.show(bytes_read, static_cast<double>(input.size()));
  };
  while (const auto line = input.read_line()) {
    const auto message = naming(input.where(), [&] { return message_of(*line, hex); });
    slots.insert(slots.end(), message.begin(), message.end());
    bytes_read += static_cast<double>(line->size() + 1);
    if (slots.size() == batch_size) hash_batch();
  }
  hash_batch();
}

}  // namespace

int run_hash(const HashOptions& options) {
  check_options(options);
  const Device device = open_chosen_device(options.device);
  Output output("-");
  int status = done;
  for (const std::string& file : options.files) {
    try {
      Input input(file);
      hash_lines(device, input, options.hex, output);
    } catch (const FileError& error) {
      if (std::ferror(stdout) != 0) throw;
      fmt::print(stderr, "portakern: {}\n", error.what());
      status = negative_answer;
    }
  }
  return status;
}

}  // namespace portakern::tools
