#include "tools/portakern/cipher/header.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include <fmt/format.h>

#include <portakern/error.hpp>

#include "tools/portakern/cipher/secret.hpp"

namespace portakern::tools {
namespace {

static_assert(sizeof(FileHeader) == 32);

// N r is scrypt's memory, in blocks of 128 bytes, and N r p its work. New files take 256 MiB and about a second.
constexpr double most_memory = 1 << 23;
constexpr double most_work = 1 << 24;

std::string_view text_of(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

constexpr FileHeader plain_header;
constexpr std::string_view our_magic(plain_header.magic.data(), plain_header.magic.size());

void check_cost(const FileHeader& header, const Input& input) {
  const double memory = std::ldexp(header.r, header.log_n);
  if (memory > most_memory || memory * header.p > most_work) {
    throw LimitExceeded(
        fmt::format("{} asks for a scrypt cost of N = 2^{}, r = {}, p = {}; the limit is 1 GiB of memory, and 2^24 for "
                    "N r p",
                    input.name(), header.log_n, header.r, header.p));
  }
}

// RFC 7914 wants N above 1 and below 2^(16 r).
bool makes_sense(const FileHeader& header) {
  if (header.kind == SecretKind::key) return true;
  return header.kind == SecretKind::passphrase && header.log_n > 0 && header.log_n < 16 * header.r && header.p > 0;
}

}  // namespace

FileHeader FileHeader::make(SecretKind kind) {
  if (kind == SecretKind::key) return {};
  FileHeader header{.kind = kind, .log_n = 18, .r = 8, .p = 1};
  draw_random(header.salt);
  return header;
}

FileHeader FileHeader::read(Input& input) {
  FileHeader header;
  const std::size_t size = input.read({reinterpret_cast<std::uint8_t*>(&header), sizeof(header)});
  const auto start = header.bytes().first(size);
  if (size == 0) throw BadArgument(fmt::format("{} is empty, so `portakern encrypt` did not write it", input.name()));
  refuse_openssl_password_file(input, start);
  if (!our_magic.starts_with(text_of(start).substr(0, our_magic.size())) || header.version == 0) {
    throw BadArgument(
        fmt::format("{} is not in the format of `portakern encrypt`; a file from `portakern aes encrypt` needs "
                    "`portakern aes decrypt`",
                    input.name()));
  }
  if (header.version > plain_header.version) {
    throw BadArgument(
        fmt::format("{} has version {} of the format, and this portakern reads only 1; use a later release",
                    input.name(), header.version));
  }
  if (size < sizeof(header)) throw AuthenticationFailed(fmt::format("{} is cut within its header", input.name()));
  if (header.kind == SecretKind::passphrase) check_cost(header, input);
  if (!makes_sense(header)) throw AuthenticationFailed(fmt::format("the header of {} is damaged", input.name()));
  return header;
}

bool starts_as_our_file(std::span<const std::uint8_t> start) { return text_of(start).starts_with(our_magic); }

// The second mark is the first in base64.
void refuse_openssl_password_file(const Input& input, std::span<const std::uint8_t> start) {
  if (text_of(start).starts_with("Salted__") || text_of(start).starts_with("U2FsdGVkX1")) {
    throw BadArgument(fmt::format(
        "OpenSSL made {} from a password, and not from a key; decrypt it with `openssl enc -d`", input.name()));
  }
}

}  // namespace portakern::tools
