#include "tools/portakern/hash/line_hasher.hpp"

#include <array>
#include <future>

#include <fmt/format.h>

#include "tools/common/exit_status.hpp"
#include "tools/common/lines.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/hash/column.hpp"

namespace portakern::tools {
namespace {

// While the caller fills one column, a second is hashed, and the digests of a third are passed on.
class Conveyor {
 public:
  using Deliver = std::function<void(std::span<const std::uint8_t> digests, std::uint64_t bytes_read)>;

  Conveyor(const Device& device, const HashFunction& function, Deliver deliver)
      : device_(device), function_(function), deliver_(std::move(deliver)) {}

  [[nodiscard]] Column& column() { return batches_[0].column; }

  void advance(std::uint64_t bytes_read) {
    wait();
    batches_[0].bytes_read = bytes_read;
    std::rotate(batches_.begin(), batches_.end() - 1, batches_.end());
    // Deferred only where the system has no thread to spare.
    constexpr auto policy = std::launch::async | std::launch::deferred;
    delivering_ = std::async(policy, [this] { deliver_(batches_[2].digests, batches_[2].bytes_read); });
    hashing_ =
        std::async(policy, [this] { batches_[1].column.take_digests(&device_, function_, batches_[1].digests); });
  }

  /// Passes on all the ended messages.
  void drain(std::uint64_t bytes_read) {
    advance(bytes_read);
    advance(bytes_read);
    wait();
  }

 private:
  struct Batch {
    Column column;
    std::vector<std::uint8_t> digests;
    std::uint64_t bytes_read = 0;
  };

  void wait() {
    if (delivering_.valid()) delivering_.get();
    if (hashing_.valid()) hashing_.get();
  }

  const Device& device_;
  const HashFunction& function_;
  Deliver deliver_;
  std::array<Batch, 3> batches_;
  std::future<void> hashing_;  // These come last, since their threads use the rest.
  std::future<void> delivering_;
};

}  // namespace

void hash_lines(const Device& device, const HashFunction& function, Input& input, bool hex, ProgressLine& progress,
                const std::function<void(std::span<const std::uint8_t>)>& take_digests) {
  LineReader reader(input);
  const std::size_t digest_size = function.digest_size();
  Conveyor conveyor(device, function, [&, size = input.size()](auto digests, std::uint64_t bytes_read) {
    take_digests(digests);
    progress.show(static_cast<double>(bytes_read), static_cast<double>(size));
  });
  Column& column = conveyor.column();
  const auto flush = [&] { conveyor.drain(reader.bytes_read()); };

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
      if (column.is_full(digest_size)) conveyor.advance(reader.bytes_read());
      continue;
    }
    if (!long_line) long_line.emplace(function);
    long_line->update(column.open_message());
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
