#include <algorithm>
#include <bit>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "kernels/aes.hpp"
#include "lib/aes/key.hpp"

namespace portakern {

using namespace detail;

namespace {

// A byte of the keystream.
struct Place {
  core::AesCounter counter{};
  std::uint32_t skip = 0;

  [[nodiscard]] Place after(std::uint64_t bytes) const {
    const std::uint64_t within = skip + bytes % Aes::block_size;
    const std::uint64_t low = counter.low + bytes / Aes::block_size + within / Aes::block_size;
    return {{counter.high + (low < counter.low ? 1 : 0), low}, static_cast<std::uint32_t>(within % Aes::block_size)};
  }
};

Place place_of(std::span<const std::uint8_t> iv, std::uint64_t position) {
  const core::Quad number = core::reverse_each_word(block_of_iv(iv));
  const auto half = [&](int i) { return std::uint64_t{number.word[i]} << 32 | number.word[i + 1]; };
  return Place{{half(0), half(2)}}.after(position);
}

// With an empty `in`, the output is the keystream.
void launch_ctr(const Program& program, const AesKey& key, const Place& place, const View<const std::uint8_t>& in,
                const View<std::uint8_t>& out) {
  if (out.empty()) return;
  const std::uint64_t blocks = divide_up(place.skip + out.size(), Aes::block_size);
  const AesKey::Runs runs = key.runs_for(blocks);
  program.launch(runs.grid, kernels::aes_ctr{.schedule = key.schedule(Direction::encrypt),
                                             .group_blocks = runs.group_blocks,
                                             .block_count = blocks,
                                             .start = place.counter,
                                             .skip = place.skip,
                                             .size = out.size(),
                                             .reads_in = !in.empty(),
                                             .in = in,
                                             .out = out});
}

void run_ctr(const AesKey& key, const Place& place, const View<const std::uint8_t>& in, const View<std::uint8_t>& out) {
  launch_ctr(key.program(aes_ctr_recipe), key, place, in, out);
}

// The host's cipher knows the answer.
bool ctr_gives_known_answer(const Program& program, AesCore core) {
  const AesKey key(program.device(), core, counting_bytes(32));
  const std::vector<std::uint8_t> iv = counting_bytes(Aes::block_size);
  const auto block = program.device().allocate<std::uint8_t>(Aes::block_size);
  launch_ctr(program, key, place_of(iv, 0), {}, block);
  return std::ranges::equal(program.device().download(block),
                            std::bit_cast<std::array<std::uint8_t, 16>>(key.encrypt_block(block_of_iv(iv))));
}

}  // namespace

Recipe detail::aes_ctr_recipe(AesCore core) { return aes_recipe("ctr", "cl/aes/ctr.cl", core, ctr_gives_known_answer); }

void detail::keystream(const AesKey& key, const View<std::uint8_t>& out) { run_ctr(key, {}, {}, out); }

void Aes::ctr(std::span<const std::uint8_t> iv, const View<const std::uint8_t>& in, const View<std::uint8_t>& out,
              std::uint64_t position) const {
  check_in_and_out(in, out);
  run_ctr(*key_, place_of(iv, position), in, out);
}

void Aes::ctr(std::span<const std::uint8_t> iv, std::span<const std::uint8_t> in, std::span<std::uint8_t> out,
              std::uint64_t position) const {
  check_in_and_out(in, out);
  const Place start = place_of(iv, position);
  stream_records(device(), in, out, block_size, [&](std::size_t offset, const auto& chunk_in, const auto& chunk_out) {
    run_ctr(*key_, start.after(offset), chunk_in, chunk_out);
  });
}

void Aes::keystream(std::span<const std::uint8_t> iv, const View<std::uint8_t>& out, std::uint64_t position) const {
  run_ctr(*key_, place_of(iv, position), {}, out);
}

void Aes::keystream(std::span<const std::uint8_t> iv, std::span<std::uint8_t> out, std::uint64_t position) const {
  const Place start = place_of(iv, position);
  Pipeline pipeline(device());
  const std::size_t chunk = pipeline.chunk_size(block_size);
  for (std::size_t offset = 0; offset < out.size(); offset += chunk) {
    pipeline.push({}, std::as_writable_bytes(out.subspan(offset, std::min(chunk, out.size() - offset))),
                  [&](auto, const auto& chunk_out) { run_ctr(*key_, start.after(offset), {}, chunk_out); });
  }
  pipeline.finish();
}

}  // namespace portakern
