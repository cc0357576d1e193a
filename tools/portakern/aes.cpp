#include <algorithm>
#include <deque>
#include <optional>

#include <fmt/format.h>

#include <portakern/aes_gcm.hpp>
#include <portakern/aes_stream.hpp>
#include <portakern/hash.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/input.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Piece = std::span<std::uint8_t>;

constexpr std::size_t largest_piece = std::size_t{32} << 20;
constexpr std::size_t largest_key_file = 4096;
constexpr std::size_t tag_size = 16;

[[noreturn]] void refuse_shared_input() {
  throw BadArgument("the key and the data cannot both come from standard input; give -i FILE");
}

std::optional<Input> open_key_file(const AesOptions& options) {
  if (options.key) return std::nullopt;
  if (!options.key_file) throw BadArgument("give the key with --key or --key-file");
  if (*options.key_file == "-" && options.input == "-") refuse_shared_input();
  return Input(*options.key_file);
}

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
  if (has_iv && !options.iv) {
    if (options.direction == "decrypt")
      throw BadArgument(fmt::format("--mode {} needs --iv: the one that encrypted the file, in hex", mode));
    throw BadArgument(
        fmt::format("--mode {} needs --iv: {} random bytes in hex, new for each file", mode, mode == "gcm" ? 12 : 16));
  }
  const auto refuse = [&](std::string_view option) {
    throw BadArgument(fmt::format("--mode {} takes no {}", mode, option));
  };
  if (!has_iv && options.iv) refuse("--iv");
  if (mode != "gcm" && options.aad) refuse("--aad");
  if (mode != "xts" && (options.sector_size || options.first_sector || options.sector_step)) {
    refuse("--sector-size, --first-sector or --sector-step");
  }
}

struct Settings {
  Settings(const AesOptions& options, std::optional<Input>& key_file)
      : key(read_key(options, key_file)),
        iv(naming("--iv", [&] { return parse_hex(options.iv.value_or("")); })),
        aad(naming("--aad", [&] { return parse_hex(options.aad.value_or("")); })),
        sectors{naming("--sector-size", [&] { return parse_count(options.sector_size.value_or("512")); }),
                naming("--first-sector", [&] { return parse_count(options.first_sector.value_or("0")); }),
                naming("--sector-step", [&] { return parse_count(options.sector_step.value_or("1")); })},
        direction(options.direction == "encrypt" ? Direction::encrypt : Direction::decrypt),
        padding(options.no_pad ? Padding::none : Padding::pkcs7),
        timing(options.constant_time ? Timing::constant : Timing::fastest) {}

  Bytes key;
  Bytes iv;
  Bytes aad;
  Sectors sectors;
  Direction direction;
  Padding padding;
  Timing timing;
};

// No mode but GCM could tell that such a file decrypts to garbage. The second mark is the first in base64.
void refuse_password_file(const Input& input, Piece start) {
  const std::string_view text(reinterpret_cast<const char*>(start.data()), start.size());
  if (text.starts_with("Salted__") || text.starts_with("U2FsdGVkX1")) {
    throw BadArgument(fmt::format(
        "OpenSSL made {} from a password, and not from a key; decrypt it with `openssl enc -d`", input.name()));
  }
}

// Reads an input in pinned pieces, and shows the progress.
class Reader {
 public:
  // Pinning costs time, so a small file gets a small piece.
  Reader(const Device& device, const Input& input, Direction direction, double passes = 1)
      : buffer_(device.allocate_pinned<std::uint8_t>(input.size() == 0 ? largest_piece
                                                                       : std::min(input.size() + 4096, largest_piece))),
        progress_(device, "B"),
        direction_(direction),
        total_(passes * static_cast<double>(input.size())) {}

  [[nodiscard]] std::size_t piece_size() const { return buffer_.size(); }

  /// Passes all but the last `kept` bytes to `take`, and returns those, or as many as there are.
  Bytes read(Input& input, std::size_t kept, const std::function<void(Piece)>& take) {
    Bytes last;
    for (;;) {
      std::ranges::copy(last, buffer_.begin());
      const std::size_t count = input.read(Piece(buffer_).subspan(last.size()));
      if (count == 0) return last;
      const Piece bytes = Piece(buffer_).first(last.size() + count);
      if (done_ == 0 && direction_ == Direction::decrypt) refuse_password_file(input, bytes);
      const Piece end = bytes.last(std::min(kept, bytes.size()));
      last.assign(end.begin(), end.end());
      take(bytes.first(bytes.size() - end.size()));
      progress_.show(done_ += static_cast<double>(count), total_);
    }
  }

 private:
  PinnedBuffer<std::uint8_t> buffer_;
  ProgressLine progress_;
  Direction direction_;
  double total_;
  double done_ = 0;
};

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
  Reader reader(device, input, settings.direction);
  const auto out = device.allocate_pinned<std::uint8_t>(reader.piece_size() + settings.sectors.size);
  reader.read(input, 0, [&](Piece piece) { output.write(Piece(out).first(stream.update(piece, out))); });
  output.write(Piece(out).first(stream.finish(out)));
}

void check_gcm_fits(const Input& input, std::size_t extra) {
  if (input.size() > max_gcm_size + extra) {
    throw LimitExceeded(
        fmt::format("{} has {} bytes, but GCM allows {} under one IV", input.name(), input.size(), max_gcm_size));
  }
}

void encrypt_with_tag(const Aes& aes, const Settings& settings, Input& input, Output& output) {
  check_gcm_fits(input, 0);
  GcmEncryptor encryptor(aes, settings.iv, settings.aad);
  Reader(aes.device(), input, Direction::encrypt).read(input, 0, [&](Piece piece) {
    encryptor.update(piece, piece);
    output.write(piece);
  });
  Bytes tag(tag_size);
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

void verify_and_decrypt(const Aes& aes, const Settings& settings, Input& input, Output& output) {
  check_gcm_fits(input, tag_size);
  GcmDecryptor decryptor(aes, settings.iv, settings.aad);
  Reader reader(aes.device(), input, Direction::decrypt, 2);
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
        fmt::format("the ciphertext is cut: it has {} bytes, and its tag alone has 16", tag.size()));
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
  std::optional<Input> key_file = open_key_file(options);
  const Settings settings(options, key_file);
  Input input(options.input);
  if (key_file && are_one_pipe(key_file->descriptor(), input.descriptor())) refuse_shared_input();
  const bool encrypts = settings.direction == Direction::encrypt;
  Output output(options.output, encrypts ? nullptr : &input);
  if (key_file) output.protect_key(*key_file);
  output.protect_input(input, Output::Pace::behind_input);
  const Device device = open_chosen_device(options.device);
  if (options.mode == "gcm") {
    const auto run = encrypts ? encrypt_with_tag : verify_and_decrypt;
    run(Aes(device, settings.key, settings.timing), settings, input, output);
  } else {
    run_stream(device, options.mode, settings, input, output);
  }
  if (encrypts && output.leaves_a_link_to(input)) {
    complain(fmt::format("warning: {} has another hard link, under which the plaintext stays", options.output));
  }
  output.commit();
  return done;
}

}  // namespace portakern::tools
