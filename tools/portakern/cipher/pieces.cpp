#include "tools/portakern/cipher/pieces.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "tools/common/exit_status.hpp"

namespace portakern::tools {
namespace {

// Pinning costs time, so a small file gets a small piece.
std::size_t piece_size_for(const Input& input) {
  constexpr std::size_t largest = std::size_t{32} << 20;
  return input.size() == 0 ? largest : std::min<std::size_t>(input.size() + 4096, largest);
}

}  // namespace

PieceReader::PieceReader(const Device& device, const Input& input, double passes)
    : buffer_(device.allocate_pinned<std::uint8_t>(piece_size_for(input))),
      progress_(device, "B"),
      total_(passes * static_cast<double>(input.size())) {}

std::vector<std::uint8_t> PieceReader::read(Input& input, std::size_t kept, const std::function<void(Piece)>& take) {
  std::vector<std::uint8_t> last;
  for (;;) {
    std::ranges::copy(last, buffer_.begin());
    const std::size_t count = input.read(Piece(buffer_).subspan(last.size()));
    if (count == 0) return last;
    const Piece bytes = Piece(buffer_).first(last.size() + count);
    if (done_ == 0 && inspect_start) inspect_start(bytes);
    const Piece end = bytes.last(std::min(kept, bytes.size()));
    last.assign(end.begin(), end.end());
    take(bytes.first(bytes.size() - end.size()));
    progress_.show(done_ += static_cast<double>(count), total_);
  }
}

void PieceWriter::write(const std::function<std::size_t(Piece)>& fill) {
  std::swap(buffers_.front(), buffers_.back());
  if (buffers_.front().size() == 0) buffers_.front() = device_.allocate_pinned<std::uint8_t>(room_);
  const Piece piece = Piece(buffers_.front()).first(fill(buffers_.front()));
  finish();
  // Deferred only where the system has no thread to spare.
  writing_ = std::async(std::launch::async | std::launch::deferred, [this, piece] { output_.write(piece); });
}

void PieceWriter::finish() {
  if (writing_.valid()) writing_.get();
}

void commit_ciphertext(const Input& input, Output& output, const std::string& path) {
  if (output.leaves_a_link_to(input))
    complain(fmt::format("warning: {} has another hard link, under which the plaintext stays", path));
  output.commit();
}

}  // namespace portakern::tools
