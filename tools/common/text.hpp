#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/error.hpp>

namespace portakern::tools {

/// For ASCII, whatever the locale.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
/// Without blanks and line ends around it.
std::string_view trimmed(std::string_view text);

/// Hex in any letter case, with or without 0x and surrounding blanks, given in pieces. Throws BadArgument.
class HexDecoder {
 public:
  /// What may stand between two bytes: nothing, or blanks, line ends and colons.
  enum class Gaps { refused, skipped };

  explicit HexDecoder(Gaps gaps) : gaps_(gaps) {}

  void add(std::string_view text, std::vector<std::uint8_t>& bytes);
  /// Ends the text. Another may follow.
  void finish();

 private:
  Gaps gaps_;
  std::uint64_t position_ = 0;
  std::uint64_t digits_ = 0;
  std::uint64_t gap_position_ = 0;  // Of the first blank that must end the text.
  char gap_start_ = 0;
  unsigned last_digit_ = 0;
  bool has_prefix_ = false;
};

/// The same for a whole text, whose gaps are skipped, and for one that must have `size` bytes.
std::vector<std::uint8_t> parse_hex(std::string_view text);
std::vector<std::uint8_t> parse_hex(std::string_view text, std::size_t size);
std::string to_hex(std::span<const std::uint8_t> bytes);
/// The same, into twice as many characters at `text`.
void write_hex(std::span<const std::uint8_t> bytes, char* text);

/// A whole number below 2^64, written as any other number. Throws BadArgument.
std::uint64_t parse_count(std::string_view text);

/// Runs `parse`, and puts the input's origin, such as an option's name, before the message of its BadArgument or
/// LimitExceeded. The origin is text, or a function that makes it.
template <class Origin, class Parse>
auto naming(const Origin& origin, const Parse& parse) {
  const auto message_for = [&](const Error& error) {
    if constexpr (std::invocable<Origin>) {
      return origin() + ": " + error.what();
    } else {
      return std::string(origin) + ": " + error.what();
    }
  };
  try {
    return parse();
  } catch (const BadArgument& error) {
    throw BadArgument(message_for(error));
  } catch (const LimitExceeded& error) {
    throw LimitExceeded(message_for(error));
  }
}

}  // namespace portakern::tools
