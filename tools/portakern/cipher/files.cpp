// keygen, encrypt and decrypt.

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include <portakern/sealed_stream.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/cipher/pieces.hpp"
#include "tools/portakern/cipher/secret.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

// Where the key comes from: a key file, a passphrase file, or the terminal.
class KeySource {
 public:
  KeySource(const FileCipherOptions& options, const Input& input, const Output& output)
      : kind_(options.key_file ? SecretKind::key : SecretKind::passphrase) {
    if (const auto& path = options.key_file ? options.key_file : options.passphrase_file)
      output.protect_key(file_.emplace(open_secret_file(*path, input)));
  }

  [[nodiscard]] SecretKind kind() const { return kind_; }

  void check_fits(const FileHeader& header, const Input& input) const {
    if (header.kind == kind_) return;
    const std::string message =
        fmt::format("{} was encrypted with {}", input.name(),
                    header.kind == SecretKind::key ? "a key; give --key-file"
                                                   : "a passphrase; give --passphrase-file, or neither option");
    if (file_) throw AuthenticationFailed(message);
    throw BadArgument(message);
  }

  [[nodiscard]] std::vector<std::uint8_t> key_for(const FileHeader& header, bool is_new) {
    if (kind_ == SecretKind::passphrase) {
      const std::string passphrase = file_ ? read_passphrase(*file_) : ask_passphrase(is_new);
      is_ascii_ = std::ranges::all_of(passphrase, [](unsigned char byte) { return byte < 0x80; });
      return key_of_passphrase(passphrase, header);
    }
    const std::string text = file_->read_text(largest_key_file);
    return naming(file_->name() + " (a key in hex, as `portakern keygen` writes it)",
                  [&] { return parse_hex(text, stream_key_size); });
  }

  [[nodiscard]] std::string explain(const AuthenticationFailed& failure, const Input& input) const {
    return fmt::format(
        "cannot decrypt {}{}: {}{}", input.name(), kind_ == SecretKind::key ? "" : " with the key of this passphrase",
        failure.what(),
        is_ascii_ ? "" : ". The passphrase is not ASCII: letters that look alike may differ in their bytes");
  }

 private:
  SecretKind kind_;
  bool is_ascii_ = true;
  std::optional<Input> file_;
};

template <class Stream>
void run_stream(const Device& device, const FileCipherOptions& options, std::span<const std::uint8_t> key,
                const FileHeader& header, Input& input, Output& output) {
  Stream stream(device, key, header.bytes(), options.constant_time ? Timing::constant : Timing::fastest);
  PieceReader reader(device, input);
  pass_through(device, stream, reader, Stream::room_for(reader.piece_size()), input, output);
}

}  // namespace

int run_keygen(const KeygenOptions& options) {
  Output output(options.output, {.is_private = true, .replaces = false});
  std::array<std::uint8_t, stream_key_size> key{};
  draw_random(key);
  output.write(to_hex(key) + '\n');
  output.commit();
  return done;
}

int run_encrypt(const FileCipherOptions& options) {
  Input input(options.input);
  Output output(options.output);
  output.protect_input(input);
  KeySource source(options, input, output);
  const FileHeader header = FileHeader::make(source.kind());
  const std::vector<std::uint8_t> key = source.key_for(header, true);
  const Device device = open_chosen_device(options.device);
  output.write(header.bytes());
  run_stream<StreamSealer>(device, options, key, header, input, output);
  commit_ciphertext(input, output, options.output);
  return done;
}

int run_decrypt(const FileCipherOptions& options) {
  Input input(options.input);
  Output output(options.output, {.is_private = true});
  output.protect_input(input);
  KeySource source(options, input, output);
  const FileHeader header = FileHeader::read(input);
  source.check_fits(header, input);
  const std::vector<std::uint8_t> key = source.key_for(header, false);
  try {
    run_stream<StreamOpener>(open_chosen_device(options.device), options, key, header, input, output);
  } catch (const AuthenticationFailed& failure) {
    throw AuthenticationFailed(source.explain(failure, input));
  }
  output.commit();
  return done;
}

}  // namespace portakern::tools
