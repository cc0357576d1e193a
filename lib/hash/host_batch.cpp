#include <algorithm>
#include <cstring>

#include "host/arithmetic.hpp"
#include "host/parallel.hpp"
#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "lib/hash/batch.hpp"
#include "lib/hash/engine.hpp"
#include "lib/hash/speeds.hpp"
#include "lib/hash/state.hpp"
#include "lib/hash/tree.hpp"
#include "lib/hash/waves.hpp"

namespace portakern {

using namespace detail;

namespace {

// A message's offset, its bit length and its job.
constexpr std::size_t bookkeeping_size = 40;

// Streams a batch's short messages through the device. The host's cores hash the long ones meanwhile, unless there are
// enough for waves. A tree hash's long messages go through the device one after another.
class HostRun {
 public:
  HostRun(const Device& device, const HashFunction& function, const HostMessages::Parts& messages)
      : device_(device),
        function_(function),
        messages_(messages),
        reader_(messages, function.plan().kind->takes_bits),
        pipeline_(device),
        longest_short_(longest_to_stream()) {}

  // Whether writing `digests` would change what is still to be read.
  [[nodiscard]] bool is_in_place(std::span<const std::uint8_t> digests) const {
    const auto starts_at = [&](const auto& input) { return check_overlap(input, digests); };
    const auto listed = std::ranges::count_if(messages_.list, starts_at);
    return starts_at(messages_.bytes) + starts_at(messages_.offsets) + starts_at(messages_.bit_lengths) +
               starts_at(messages_.validity) + listed >
           0;
  }

  void hash_into(std::span<std::uint8_t> digests) {
    std::vector<std::size_t> long_ones = find_long_messages();
    const bool has_short_ones = long_ones.size() < layout_.count;
    std::erase_if(long_ones, [&](std::size_t index) { return reader_.is_null(index); });
    words_ = send_words(device_, function_.plan(), function_.plan().words);
    Waves waves(device_, function_, words_, reader_);
    const std::size_t apart = is_tree() || !digest_fits_chunk_ ? long_ones.size() : waves.share_out(long_ones);
    const auto hash_long = [&](std::size_t i) {
      const std::size_t index = long_ones[i];
      const std::uint64_t bits = reader_.bits_of(index);
      HashState state(function_);
      const auto bytes = reader_.bytes_of(index).first(bits / 8);
      suits_tree_kernels(function_.plan(), bytes.size()) ? update_tree(state, device_, pipeline_, bytes)
                                                         : state.update(bytes);
      const auto last = reader_.bytes_of(index).subspan(bits / 8, bits % 8 != 0 ? 1 : 0);
      std::ranges::copy(state.digest(last, (8 - bits % 8) % 8), &digests[index * function_.digest_size()]);
    };
    run_in_parallel(is_tree() ? 0 : apart, hash_long, [&] {
      if (has_short_ones) stream(digests);
      for (std::size_t i = 0; is_tree() && i < apart; ++i) hash_long(i);
      waves.hash(std::span(long_ones).subspan(apart), pipeline_, digests);
      pipeline_.finish();
    });
    for (std::size_t i = 0; layout_.has_validity != 0 && i < layout_.count; ++i) {
      if (reader_.is_null(i)) std::fill_n(&digests[i * function_.digest_size()], function_.digest_size(), 0);
    }
  }

 private:
  [[nodiscard]] std::size_t longest_to_stream() const {
    if (is_tree()) return pipeline_.chunk_size();
    return std::min(longest_short_message(device_, function_.plan()),
                    HashSpeeds::of(device_, function_).longest_to_stream(pipeline_.slot_size()));
  }

  [[nodiscard]] bool is_tree() const { return function_.plan().kind->tree != nullptr; }

  [[nodiscard]] bool is_long(std::size_t index) const {
    return !digest_fits_chunk_ || reader_.bytes_of(index).size() > longest_short_;
  }

  // Checks every message too.
  [[nodiscard]] std::vector<std::size_t> find_long_messages() const {
    std::vector<std::size_t> indices;
    if (reader_.is_records() && layout_.has_bit_lengths == 0 && layout_.longest <= longest_short_ && digest_fits_chunk_)
      return indices;
    for (std::size_t i = 0; i < layout_.count; ++i) {
      reader_.check(i);
      if (is_long(i)) indices.push_back(i);
    }
    return indices;
  }

  // A chunk runs past long messages, since each of them would else end one that has few messages.
  void stream(std::span<std::uint8_t> digests) {
    const std::size_t end = layout_.count;
    const std::size_t room = pipeline_.slot_size();
    const std::size_t extra = function_.digest_size() + bookkeeping_size;
    for (std::size_t first = 0; first < end;) {
      MessageShape chunk = messages_.shape;
      bool in_one_piece = !reader_.is_list();
      if (reader_.is_records()) {
        chunk.count = std::min(end - first, 1 + (room - chunk.longest) / (std::min(chunk.stride, room) + extra));
      } else {
        chunk.count = chunk.longest = 0;
        for (std::size_t used = 0; used < room && first + chunk.count < end; ++chunk.count) {
          std::size_t size = reader_.bytes_of(first + chunk.count).size();
          if (size > longest_short_) std::tie(size, in_one_piece) = std::pair(0U, false);
          chunk.longest = std::max(chunk.longest, size);
          used += size + extra;
        }
      }
      const auto output = digests.subspan(first * function_.digest_size(), chunk.count * function_.digest_size());
      in_one_piece ? push_in_one_piece(first, chunk, output) : push_gathered(first, chunk, output);
      first += chunk.count;
    }
  }

  [[nodiscard]] std::span<const std::byte> bit_lengths(std::size_t first, std::size_t count) const {
    return std::as_bytes(
        messages_.bit_lengths.subspan(first * layout_.has_bit_lengths, count * layout_.has_bit_lengths));
  }

  void push_in_one_piece(std::size_t first, const MessageShape& chunk, std::span<std::uint8_t> output) {
    const std::size_t last = first + chunk.count - 1;
    const std::uint64_t base = reader_.offset(first);
    const auto bytes = messages_.bytes.subspan(base, reader_.offset(last) + reader_.bytes_of(last).size() - base);
    const auto offsets = messages_.offsets.subspan(first * chunk.offset_size, (chunk.count + 1) * chunk.offset_size);
    pipeline_.push({std::as_bytes(bytes), offsets, bit_lengths(first, chunk.count)}, std::as_writable_bytes(output),
                   [&](std::span<const View<const std::uint8_t>> in, const View<std::uint8_t>& out) {
                     queue({in[0], in[1].as<std::uint32_t>(), chunk, in[2].as<std::uint64_t>(), base}, out);
                   });
  }

  // As a column: its offsets, its bit lengths, and its bytes. A long message goes as an empty one, whose digest is
  // dropped.
  void push_gathered(std::size_t first, MessageShape chunk, std::span<std::uint8_t> output) {
    chunk.offset_size = sizeof(std::uint64_t);
    std::vector<std::uint64_t> offsets{0};
    std::vector<std::uint64_t> bits;
    for (std::size_t i = first; i < first + chunk.count; ++i) {
      offsets.push_back(offsets.back() + (is_long(i) ? 0 : reader_.bytes_of(i).size()));
      if (layout_.has_bit_lengths != 0) bits.push_back(is_long(i) ? 0 : reader_.bits_of(i));
    }
    const auto lengths = std::as_bytes(std::span(bits));
    const std::size_t lengths_at = offsets.size() * chunk.offset_size;
    const std::size_t bytes_at = lengths_at + lengths.size();
    const auto pack = [&](std::span<std::uint8_t> to) {
      std::memcpy(to.data(), offsets.data(), lengths_at);
      std::ranges::copy(lengths, std::as_writable_bytes(to.subspan(lengths_at)).begin());
      pipeline_.crew().share(chunk.count, to.size(), [&](std::size_t i, std::size_t end) {
        for (; i < end; ++i) {
          std::copy_n(reader_.bytes_of(first + i).data(), offsets[i + 1] - offsets[i],
                      to.data() + bytes_at + offsets[i]);
        }
      });
    };
    const auto unpack = [this, first, count = chunk.count, output](std::span<const std::uint8_t> from) {
      const std::size_t size = function_.digest_size();
      pipeline_.crew().share(count, from.size(), [&](std::size_t i, std::size_t end) {
        for (; i < end; ++i) {
          if (!is_long(first + i)) std::copy_n(&from[i * size], size, &output[i * size]);
        }
      });
    };
    const auto work = [&](std::span<const View<const std::uint8_t>> in, const View<std::uint8_t>& out) {
      queue({in[0].subview(bytes_at), in[0].first(lengths_at).as<std::uint32_t>(), chunk,
             in[0].subview(lengths_at, lengths.size()).as<std::uint64_t>()},
            out);
    };
    pipeline_.push_packed(bytes_at + offsets.back(), pack, output.size(), work, unpack);
  }

  void queue(Messages::Parts chunk, const View<std::uint8_t>& digests) const {
    chunk.is_checked = true;  // But for the bit length of a null, whose digest is dropped.
    static_cast<void>(hash_batch(device_, function_, words_, chunk, digests));
  }

  const Device& device_;
  const HashFunction& function_;
  const HostMessages::Parts& messages_;
  HostMessageReader reader_;
  const core::HashLayout& layout_ = reader_.layout();
  View<const std::uint32_t> words_;
  Pipeline pipeline_;
  std::size_t longest_short_;
  bool digest_fits_chunk_ = function_.digest_size() <= pipeline_.chunk_size();
};

}  // namespace

void hash(const Device& device, const HashFunction& function, const HostMessages& messages,
          std::span<std::uint8_t> digests) {
  check_digests_size(function, messages.count(), digests.size());
  HostRun run(device, function, messages.parts());
  if (run.is_in_place(digests)) {
    std::ranges::copy(hash(device, function, messages), digests.begin());
  } else {
    run.hash_into(digests);
  }
}

std::vector<std::uint8_t> hash(const Device& device, const HashFunction& function, const HostMessages& messages) {
  std::vector<std::uint8_t> digests(bytes_of(messages.count(), function.digest_size()));
  HostRun(device, function, messages.parts()).hash_into(digests);
  return digests;
}

}  // namespace portakern
