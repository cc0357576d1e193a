#include <algorithm>

#include <fmt/core.h>

#include <portakern/aes.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/input.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

constexpr std::size_t largest_piece = std::size_t{32} << 20;
constexpr std::size_t largest_key_file = 4096;

std::vector<std::uint8_t> read_key(const AesOptions& options) {
  if (options.key) return naming("--key", [&] { return parse_hex(*options.key); });
  if (!options.key_file) throw BadArgument("give the key with --key or --key-file");
  if (*options.key_file == "-" && options.input == "-") {
    throw BadArgument("the key and the data cannot both come from standard input; give -i FILE");
  }
  Input file(*options.key_file);
  if (!options.raw_key) {
    const std::string text = file.read_text(largest_key_file);
    return naming(file.name() + " (a key in hex, unless --raw-key is given)", [&] { return parse_hex(text); });
  }
  std::vector<std::uint8_t> key(largest_key_file);
  key.resize(file.read(key));
  if (key.size() == largest_key_file) throw BadArgument(fmt::format("{} is too long to be a key", file.name()));
  return key;
}

}  // namespace

int run_aes(const AesOptions& options) {
  const std::vector<std::uint8_t> key = read_key(options);
  const Device device = open_chosen_device(options.device);
  EcbStream stream(Aes(device, key), options.direction == "encrypt" ? Direction::encrypt : Direction::decrypt,
                   options.no_pad ? Padding::none : Padding::pkcs7);
  Input input(options.input);
  Output output(options.output);

  // Pinning costs time, so a small file gets a small piece.
  const std::size_t size = input.size();
  const std::size_t piece = size == 0 ? largest_piece : std::min(size + Aes::block_size, largest_piece);
  const auto in = device.allocate_pinned<std::uint8_t>(piece);
  const auto out = device.allocate_pinned<std::uint8_t>(piece + Aes::block_size);
  ProgressLine progress(device, "B");
  std::size_t total_read = 0;
  while (const std::size_t count = input.read(in)) {
    output.write(std::span(out).first(stream.update(std::span(in).first(count), out)));
    total_read += count;
    progress.show(static_cast<double>(total_read), static_cast<double>(size));
  }
  output.write(std::span(out).first(stream.finish(out)));
  output.commit();
  return done;
}

}  // namespace portakern::tools
