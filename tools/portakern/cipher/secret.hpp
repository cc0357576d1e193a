#pragma once

// Keys and passphrases, and all that the commands take from libcrypto.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tools/common/input.hpp"
#include "tools/portakern/cipher/header.hpp"

namespace portakern::tools {

inline constexpr std::size_t largest_key_file = 4096;

void draw_random(std::span<std::uint8_t> bytes);

/// Opens the file of a key or a passphrase. Throws BadArgument if it would take bytes from `data`.
Input open_secret_file(const std::string& path, const Input& data);

/// The file's first line.
std::string read_passphrase(Input& file);
/// From the terminal, unseen. A new one is asked for twice.
std::string ask_passphrase(bool is_new);

/// scrypt, at the header's cost.
std::vector<std::uint8_t> key_of_passphrase(const std::string& passphrase, const FileHeader& header);

}  // namespace portakern::tools
