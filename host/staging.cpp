#include "host/staging.hpp"

#include <algorithm>
#include <utility>

#include "host/crew.hpp"
#include "host/region.hpp"

namespace portakern::detail {
namespace {

constexpr std::size_t copied_piece_size = std::size_t{4} << 20;

class TwoPieces {
 public:
  TwoPieces(Runtime& runtime, std::size_t size, std::size_t piece_size)
      : size_(size),
        piece_size_(piece_size),
        memory_(runtime.allocate_pinned(std::min(size, 2 * piece_size))),
        guard_(runtime) {}

  /// For the piece that starts at `offset` of the whole.
  [[nodiscard]] std::span<std::byte> room_for(std::size_t offset) const {
    return {memory_.get() + offset % (2 * piece_size_), std::min(size_ - offset, piece_size_)};
  }

 private:
  std::size_t size_;
  std::size_t piece_size_;
  std::shared_ptr<std::byte> memory_;
  DrainOnError guard_;
};

}  // namespace

void write_staged(Runtime& runtime, std::span<const std::byte> from, const Region& to) {
  Crew crew;
  const TwoPieces staging(runtime, from.size(), copied_piece_size);
  std::shared_ptr<Marker> written;
  for (std::size_t offset = 0; offset < from.size(); offset += copied_piece_size) {
    const auto piece = staging.room_for(offset);
    crew.copy(from.subspan(offset, piece.size()), piece);
    runtime.write(piece, part_of(to, offset, piece.size()));
    if (const auto other_piece = std::exchange(written, runtime.queue().mark())) runtime.wait(*other_piece);
  }
  if (written) runtime.wait(*written);
}

void read_staged(Runtime& runtime, const Region& from, std::span<std::byte> to) {
  Crew crew;
  read_in_pieces(runtime, from, copied_piece_size, [&](std::span<const std::byte> piece) {
    crew.copy(piece, to);
    to = to.subspan(piece.size());
  });
}

void read_in_pieces(Runtime& runtime, const Region& from, std::size_t piece_size,
                    const std::function<void(std::span<const std::byte>)>& take) {
  const std::size_t size = size_of(from);
  const TwoPieces staging(runtime, size, piece_size);
  const auto start_reading = [&](std::size_t offset) -> std::shared_ptr<Marker> {
    if (offset >= size) return nullptr;
    const auto piece = staging.room_for(offset);
    runtime.read(part_of(from, offset, piece.size()), piece);
    return runtime.queue().mark();
  };
  auto arrived = start_reading(0);
  for (std::size_t offset = 0; arrived; offset += piece_size) {
    runtime.wait(*std::exchange(arrived, start_reading(offset + piece_size)));
    take(staging.room_for(offset));
  }
}

}  // namespace portakern::detail
