// `aes`: one mode, in other tools' formats.

#include <deque>
#include <optional>

#include <fmt/format.h>

#include <portakern/aes_gcm.hpp>
#include <portakern/aes_stream.hpp>
#include <portakern/hash.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/cipher/pieces.hpp"
#include "tools/portakern/cipher/secret.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr std::size_t prefix_iv_size = 12;

Bytes read_key(const AesOptions& options, std::optional<Input>& key_file) {
  if (!key_file) return naming("--key", [&] { return parse_hex(options.key.value_or("")); });
  Input& file = *key_file;
  if (!options.raw_key) {
    const std::string text = file.read_text(largest_key_file);
    return naming(file.name() + " (a key in hex, unless --raw-key is given)", [&] { return parse_hex(text); });
  }
  Bytes key(largest_key_file);
  key.resize(file.read(key));
  if (key.size() == largest_key_file) throw BadArgument(fmt::format("{} is too long to be a key", file.name()));
  return key;
}

// An option that the mode ignored would give a false sense of safety.
void check_options_fit_mode(const AesOptions& options) {
  const std::string& mode = options.mode;
  const bool has_iv = mode != "ecb" && mode != "xts";
  const auto refuse = [&](std::string_view option) {
    throw BadArgument(fmt::format("--mode {} takes no {}", mode, option));
  };
  if (mode != "gcm" && options.iv_prefix) refuse("--iv-prefix");
  if (has_iv && !options.iv && !options.iv_prefix) {
    if (options.direction == "decrypt")
      throw BadArgument(fmt::format("--mode {} needs --iv: the one that encrypted the file, in hex", mode));
    throw BadArgument(
        fmt::format("--mode {} needs --iv: {} random bytes in hex, new for each file", mode, mode == "gcm" ? 12 : 16));
  }
  if (!has_iv && options.iv) refuse("--iv");
  if (mode != "gcm" && options.aad) refuse("--aad");
  if (mode != "gcm" && options.tag_size) refuse("--tag-size");
  if (mode != "xts" && (options.sector_size || options.first_sector || options.sector_step)) {
    refuse("--sector-size, --first-sector or --sector-step");
  }
}

std::size_t parse_tag_size(const std::string& text) {
  const std::uint64_t size = parse_count(text);
  if (size < 12 || size > 16) throw BadArgument(fmt::format("GCM's tag has 12 to 16 bytes, and not {}", size));
  return size;
}

struct Settings {
  Settings(const AesOptions& options, std::optional<Input>& key_file)
      : key(read_key(options, key_file)),
        iv(naming("--iv", [&] { return parse_hex(options.iv.value_or("")); })),
        aad(naming("--aad", [&] { return parse_hex(options.aad.value_or("")); })),
        iv_prefix(options.iv_prefix),
        tag_size(naming("--tag-size", [&] { return parse_tag_size(options.tag_size.value_or("16")); })),
        sectors{naming("--sector-size", [&] { return parse_count(options.sector_size.value_or("512")); }),
                naming("--first-sector", [&] { return parse_count(options.first_sector.value_or("0")); }),
                naming("--sector-step", [&] { return parse_count(options.sector_step.value_or("1")); })},
        direction(options.direction == "encrypt" ? Direction::encrypt : Direction::decrypt),
        padding(options.no_pad ? Padding::none : Padding::pkcs7),
        timing(options.constant_time ? Timing::constant : Timing::fastest) {}

  Bytes key;
  Bytes iv;
  Bytes aad;
  bool iv_prefix;
  std::size_t tag_size;
  Sectors sectors;
  Direction direction;
  Padding padding;
  Timing timing;
};

// No mode but GCM could tell that such a file decrypts to garbage.
void refuse_other_formats(const Input& input, Piece start) {
  refuse_openssl_password_file(input, start);
  if (starts_as_our_file(start))
    throw BadArgument(fmt::format("`portakern encrypt` wrote {}; open it with `portakern decrypt`", input.name()));
}

AesStream stream_for(const Device& device, std::string_view mode, const Settings& settings) {
  if (mode == "xts")
    return AesStream::xts(AesXts(device, settings.key, settings.timing), settings.direction, settings.sectors);
  const Aes aes(device, settings.key, settings.timing);
  if (mode == "ctr") return AesStream::ctr(aes, settings.iv);
  if (mode == "cbc") return AesStream::cbc(aes, settings.direction, settings.iv, settings.padding);
  return AesStream::ecb(aes, settings.direction, settings.padding);
}

void run_stream(const Device& device, std::string_view mode, const Settings& settings, Input& input, Output& output) {
  AesStream stream = stream_for(device, mode, settings);
  PieceReader reader(device, input);
  if (settings.direction == Direction::decrypt)
    reader.inspect_start = [&](Piece start) { refuse_other_formats(input, start); };
  pass_through(device, stream, reader, reader.piece_size() + settings.sectors.size, input, output);
}

void check_gcm_fits(const Input& input, std::size_t extra) {
  if (input.size() > max_gcm_size + extra) {
    throw LimitExceeded(
        fmt::format("{} has {} bytes, but GCM allows {} under one IV", input.name(), input.size(), max_gcm_size));
  }
}

void encrypt_with_tag(const Aes& aes, const Settings& settings, Input& input, Output& output) {
  check_gcm_fits(input, 0);
  Bytes iv = settings.iv;
  if (settings.iv_prefix) {
    iv.resize(prefix_iv_size);
    draw_random(iv);
  }
  GcmEncryptor encryptor(aes, iv, settings.aad);
  if (settings.iv_prefix) output.write(iv);
  PieceReader(aes.device(), input).read(input, 0, [&](Piece piece) {
    encryptor.update(piece, piece);
    output.write(piece);
  });
  Bytes tag(settings.tag_size);
  encryptor.finish(tag);
  output.write(tag);
}

// Its parts are hashed side by side on the device, and their digests and the rest on the host.
Bytes fingerprint_of(const Device& device, Piece piece) {
  constexpr std::size_t part_size = 4096;
  constexpr std::size_t fewest_parts = 256;  // Fewer are done sooner than the device's program is loaded.
  const HashFunction sha256 = HashFunction::sha256();
  const std::size_t parts = piece.size() < fewest_parts * part_size ? 0 : piece.size() / part_size;
  Hasher hasher(sha256);
  hasher.update(fmt::format("{:20}", piece.size()));
  if (parts > 0) hasher.update(hash(device, sha256, HostMessages::records(piece, parts, part_size)));
  return hasher.update(piece.subspan(parts * part_size)).finish();
}

Bytes read_iv_prefix(Input& input) {
  Bytes iv(prefix_iv_size);
  if (input.read(iv) < iv.size()) throw AuthenticationFailed("the ciphertext is cut: it ends within its 12-byte IV");
  refuse_other_formats(input, iv);
  return iv;
}

void verify_and_decrypt(const Aes& aes, const Settings& settings, Input& input, Output& output) {
  const std::size_t tag_size = settings.tag_size;
  check_gcm_fits(input, tag_size + (settings.iv_prefix ? prefix_iv_size : 0));
  GcmDecryptor decryptor(aes, settings.iv_prefix ? read_iv_prefix(input) : settings.iv, settings.aad);
  PieceReader reader(aes.device(), input, 2);
  if (!settings.iv_prefix) reader.inspect_start = [&](Piece start) { refuse_other_formats(input, start); };
  input.prepare_second_pass();
  // The decryptor finds a change only at the end, which is too late for an output that cannot be taken back.
  const bool checks_pieces = input.rereads_in_place() && !output.is_draft();
  std::deque<Bytes> fingerprints;
  const Bytes tag = reader.read(input, tag_size, [&](Piece piece) {
    if (checks_pieces) fingerprints.push_back(fingerprint_of(aes.device(), piece));
    decryptor.authenticate(piece);
  });
  if (tag.size() < tag_size) {
    throw AuthenticationFailed(
        fmt::format("the ciphertext is cut: it has {} bytes, and its tag alone has {}", tag.size(), tag_size));
  }
  decryptor.verify(tag);
  input.start_second_pass();
  reader.read(input, tag_size, [&](Piece piece) {
    if (checks_pieces) {
      if (fingerprints.empty() || fingerprints.front() != fingerprint_of(aes.device(), piece)) {
        throw AuthenticationFailed("the ciphertext has changed since its tag was checked");
      }
      fingerprints.pop_front();
    }
    decryptor.update(piece, piece);
    output.write(piece);
  });
  decryptor.finish();
}

}  // namespace

int run_aes(const AesOptions& options) {
  check_options_fit_mode(options);
  if (!options.key && !options.key_file) throw BadArgument("give the key with --key or --key-file");
  Input input(options.input);
  std::optional<Input> key_file;
  if (options.key_file) key_file = open_secret_file(*options.key_file, input);
  const Settings settings(options, key_file);
  const bool encrypts = settings.direction == Direction::encrypt;
  Output output(options.output, {.reveals = encrypts ? nullptr : &input});
  if (key_file) output.protect_key(*key_file);
  output.protect_input(input, encrypts && settings.iv_prefix ? Output::Pace::any : Output::Pace::behind_input);
  const Device device = open_chosen_device(options.device);
  if (options.mode == "gcm") {
    const auto run = encrypts ? encrypt_with_tag : verify_and_decrypt;
    run(Aes(device, settings.key, settings.timing), settings, input, output);
  } else {
    run_stream(device, options.mode, settings, input, output);
  }
  encrypts ? commit_ciphertext(input, output, options.output) : output.commit();
  return done;
}

}  // namespace portakern::tools
