#include "tools/portakern/cipher/secret.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <limits>
#include <new>
#include <stdexcept>

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <portakern/sealed_stream.hpp>

#include "tools/common/descriptor.hpp"
#include "tools/common/exit_status.hpp"
#include "tools/common/text.hpp"

namespace portakern::tools {
namespace {

constexpr std::size_t longest_passphrase = 1000;
constexpr std::size_t largest_passphrase_file = 1 << 16;

std::string checked(std::string passphrase, const std::string& origin) {
  if (trimmed(passphrase).empty()) throw BadArgument(fmt::format("{} is empty; give a passphrase", origin));
  if (passphrase.size() > longest_passphrase)
    throw LimitExceeded(fmt::format("{} is too long: the limit is {} bytes", origin, longest_passphrase));
  // Such as a key in binary, of which only a short start might count.
  if (std::ranges::any_of(passphrase, [](unsigned char byte) { return byte < ' ' && byte != '\t'; }))
    throw BadArgument(fmt::format("{} has a control character; a passphrase is plain text, in UTF-8", origin));
  if (trimmed(passphrase) != passphrase)
    complain(fmt::format("warning: {} starts or ends with a blank, which counts as part of the passphrase", origin));
  return passphrase;
}

}  // namespace

void draw_random(std::span<std::uint8_t> bytes) {
  if (RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) != 1)
    throw std::runtime_error("the system gives no random bytes");
}

Input open_secret_file(const std::string& path, const Input& data) {
  Input file(path);
  if ((file.is_standard_input() && data.is_standard_input()) || are_one_pipe(file.descriptor(), data.descriptor()))
    throw BadArgument("the key and the data cannot both come from standard input; give -i FILE");
  return file;
}

std::string read_passphrase(Input& file) {
  const std::string text = file.read_text(largest_passphrase_file);
  return checked(text.substr(0, text.find_first_of("\r\n")), "the first line of " + file.name());
}

std::string ask_passphrase(bool is_new) {
  // With none, libcrypto would read standard input, which may be the data.
  if (!Descriptor(open("/dev/tty", O_RDWR | O_CLOEXEC)))
    throw BadArgument("there is no terminal to ask for a passphrase on; give --key-file or --passphrase-file");
  std::array<char, 2 * longest_passphrase> typed{};
  if (EVP_read_pw_string(typed.data(), typed.size() - 1, "Passphrase: ", is_new ? 1 : 0) != 0)
    throw BadArgument(is_new ? "the same passphrase was not given twice" : "no passphrase was given");
  return checked(typed.data(), "what you typed");
}

std::vector<std::uint8_t> key_of_passphrase(const std::string& passphrase, const FileHeader& header) {
  std::vector<std::uint8_t> key(stream_key_size);
  // The header's cost is valid and within our limit, so only memory can be lacking.
  if (EVP_PBE_scrypt(passphrase.data(), passphrase.size(), header.salt.data(), header.salt.size(),
                     std::uint64_t{1} << header.log_n, header.r, header.p, std::numeric_limits<std::uint64_t>::max(),
                     key.data(), key.size()) != 1) {
    throw std::bad_alloc();
  }
  return key;
}

}  // namespace portakern::tools
