#pragma once

// A file's way through a cipher, in pinned pieces.

#include <array>
#include <cstdint>
#include <functional>
#include <future>
#include <span>
#include <vector>

#include <portakern/device.hpp>

#include "tools/common/input.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"

namespace portakern::tools {

using Piece = std::span<std::uint8_t>;

/// Reads an input, and shows the progress.
class PieceReader {
 public:
  PieceReader(const Device& device, const Input& input, double passes = 1);

  [[nodiscard]] std::size_t piece_size() const { return buffer_.size(); }

  /// Passes all but the last `kept` bytes to `take`, and returns those, or as many as there are.
  std::vector<std::uint8_t> read(Input& input, std::size_t kept, const std::function<void(Piece)>& take);

  /// Sees the first piece before `take` does, with its kept bytes.
  std::function<void(Piece)> inspect_start;

 private:
  PinnedBuffer<std::uint8_t> buffer_;
  ProgressLine progress_;
  double total_;
  double done_ = 0;
};

/// Writes each piece on a thread of its own, while the next is made.
class PieceWriter {
 public:
  PieceWriter(const Device& device, Output& output, std::size_t room) : device_(device), output_(output), room_(room) {}

  /// `fill` gets the room, and returns how much of it is to be written.
  void write(const std::function<std::size_t(Piece)>& fill);
  /// Waits for the last piece, and throws what writing it has thrown.
  void finish();

 private:
  Device device_;
  Output& output_;
  std::size_t room_;
  std::array<PinnedBuffer<std::uint8_t>, 2> buffers_;
  std::future<void> writing_;  // After the buffer that it reads.
};

/// Runs the rest of an input through a stream with update() and finish(), whose output for a piece fits in `room`.
template <class Stream>
void pass_through(const Device& device, Stream& stream, PieceReader& reader, std::size_t room, Input& input,
                  Output& output) {
  PieceWriter writer(device, output, room);
  reader.read(input, 0, [&](Piece piece) { writer.write([&](Piece out) { return stream.update(piece, out); }); });
  writer.write([&](Piece out) { return stream.finish(out); });
  writer.finish();
}

/// Ends a command that has encrypted `input`, perhaps in place.
void commit_ciphertext(const Input& input, Output& output, const std::string& path);

}  // namespace portakern::tools
