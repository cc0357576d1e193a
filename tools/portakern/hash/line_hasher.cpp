#include "tools/portakern/hash/line_hasher.hpp"

#include <fmt/format.h>

#include "tools/common/exit_status.hpp"
#include "tools/common/lines.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/hash/column.hpp"

namespace portakern::tools {

void hash_lines(const Device& device, const HashFunction& function, Input& input, bool hex, ProgressLine& progress,
                const std::function<void(std::span<const std::uint8_t>)>& take_digests) {
  LineReader reader(input);
  Column column;
  const auto flush = [&] {
    take_digests(column.take_digests(device, function));
    progress.show(static_cast<double>(reader.bytes_read()), static_cast<double>(input.size()));
  };

  HexDecoder decoder(HexDecoder::Gaps::refused);  // A gap may part two columns.
  std::optional<Hasher> long_line;
  bool last_is_blank = false;
  while (const auto part = reader.read_part()) {
    try {
      if (hex) decoder.add(part->text, column.bytes);
      if (hex && part->ends_line) decoder.finish();
    } catch (const BadArgument& error) {
      flush();
      throw BadArgument(fmt::format("{}: {}", reader.where(), error.what()));
    }
    if (!hex) column.bytes.insert(column.bytes.end(), part->text.begin(), part->text.end());

    last_is_blank = !long_line && trimmed(part->text).empty();
    if (part->ends_line && !long_line) {
      column.end_message();
      if (column.is_full()) flush();
      continue;
    }
    if (!long_line) long_line.emplace(function);
    long_line->update(column.open_message());
    column.drop_open_message();
    flush();
    if (part->ends_line) take_digests(std::exchange(long_line, std::nullopt)->finish());
  }
  flush();
  if (!last_is_blank || reader.line_number() == 1) return;
  // An editor leaves such a line unseen.
  progress.clear();
  complain(fmt::format("warning: {}: the last line is blank, and is hashed like the others", reader.where()));
}

}  // namespace portakern::tools
