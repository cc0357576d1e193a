#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "host/runtime.hpp"
#include "kernels/aes.hpp"
#include "lib/aes/key.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr std::size_t largest_sector = block_size << 20;  // IEEE 1619's limit.
// With 512 bytes for each, a slice stays below the kernel's limit of 2^32 bytes.
constexpr std::size_t most_tweaks = 1 << 21;

void check_sectors(const Sectors& sectors, std::size_t size) {
  if (sectors.size < block_size || sectors.size > largest_sector) {
    throw BadArgument(
        fmt::format("a sector of {} bytes was asked for; XTS takes 16 to {}", sectors.size, largest_sector));
  }
  if (const std::size_t rest = size % sectors.size; rest > 0 && rest < block_size) {
    throw BadArgument(fmt::format(
        "the last sector has {} bytes, but XTS needs 16 or more; pad the data, or use another sector size", rest));
  }
  if (sectors.step == 0)
    throw BadArgument("the sectors' step is 0, which would give them all one tweak; it is 1 or more");
  if (size > 0 &&
      (size - 1) / sectors.size > (std::numeric_limits<std::uint64_t>::max() - sectors.first) / sectors.step) {
    throw BadArgument(fmt::format("the sectors from number {} on pass 2^64 - 1; start lower", sectors.first));
  }
}

struct XtsJob {
  const Program& program;
  const AesKey& data_key;
  const AesKey& tweak_key;
  Direction direction;

  void run(Sectors sectors, View<const std::uint8_t> in, View<std::uint8_t> out) const {
    const std::size_t affordable =
        std::min(most_tweaks, data_key.device().runtime().memory_budget() / (16 * block_size));
    while (!in.empty()) {
      sectors.size = std::min(sectors.size, in.size());
      const std::size_t runs = divide_up(sectors.size, block_size * XTS_RUN_BLOCKS);
      const std::size_t count = std::min(in.size() / sectors.size, std::max<std::size_t>(affordable / runs, 1));
      run_slice({static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(sectors.size),
                 static_cast<std::uint32_t>(runs), 0, static_cast<std::uint32_t>(sectors.size / block_size), 0},
                sectors, in, out);
      in = in.subview(count * sectors.size);
      out = out.subview(count * sectors.size);
      sectors.first += count * sectors.step;
    }
  }

  // With a tail, the last whole block passes twice: under its own tweak and the tail's, or to decrypt the other way.
  void run_slice(core::XtsPlan plan, const Sectors& sectors, const View<const std::uint8_t>& in,
                 const View<std::uint8_t>& out) const {
    const View<std::uint8_t> tweaks(
        data_key.device().runtime().allocate(block_size * plan.sectors * plan.runs, Content::secret));
    const AesKey::Runs runs = tweak_key.runs_for(plan.sectors);
    program.launch(runs.grid, kernels::aes_xts_tweaks{.schedule = tweak_key.schedule(Direction::encrypt),
                                                      .group_blocks = runs.group_blocks,
                                                      .sector_count = plan.sectors,
                                                      .first_sector = sectors.first,
                                                      .sector_step = sectors.step,
                                                      .runs = plan.runs,
                                                      .tweaks = tweaks});
    const bool steals = plan.sector_size % block_size != 0;
    const bool encrypts = direction == Direction::encrypt;
    const auto pass = [&](const View<const std::uint8_t>& from, bool takes_next_tweak) {
      plan.last_takes_next_tweak = takes_next_tweak ? 1 : 0;
      encrypts ? launch_pass<kernels::aes_xts_encrypt>(plan, tweaks, from, out)
               : launch_pass<kernels::aes_xts_decrypt>(plan, tweaks, from, out);
    };
    pass(in, steals && !encrypts);
    if (!steals) return;
    program.launch(
        program.grid_for(plan.sectors, 100),
        kernels::aes_xts_steal{.sectors = plan.sectors, .sector_size = plan.sector_size, .in = in, .out = out});
    plan.first_block = plan.blocks - 1;
    plan.blocks = 1;
    pass(out, encrypts);
  }

  template <class Kernel>
  void launch_pass(const core::XtsPlan& plan, const View<const std::uint8_t>& tweaks,
                   const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const {
    const std::uint64_t blocks = std::uint64_t{plan.sectors} * plan.blocks;
    const AesKey::Runs runs = data_key.runs_for(blocks);
    program.launch(runs.grid, Kernel{.schedule = data_key.schedule(direction),
                                     .group_blocks = runs.group_blocks,
                                     .block_count = blocks,
                                     .plan = plan,
                                     .tweaks = tweaks,
                                     .in = in,
                                     .out = out});
  }
};

void xts(const Aes& data, const Aes& tweak, Direction direction, const Sectors& sectors,
         const View<const std::uint8_t>& in, const View<std::uint8_t>& out) {
  check_sectors(sectors, in.size());
  check_in_and_out(in, out);
  XtsJob{data.key().program(aes_xts_recipe), data.key(), tweak.key(), direction}.run(sectors, in, out);
}

void xts(const Aes& data, const Aes& tweak, Direction direction, const Sectors& sectors,
         std::span<const std::uint8_t> in, std::span<std::uint8_t> out) {
  check_sectors(sectors, in.size());
  check_in_and_out(in, out);
  stream_records(
      data.device(), in, out, sectors.size, [&](std::size_t offset, const auto& chunk_in, const auto& chunk_out) {
        xts(data, tweak, direction, {sectors.size, sectors.first + offset / sectors.size * sectors.step, sectors.step},
            chunk_in, chunk_out);
      });
}

std::span<const std::uint8_t> first_half(std::span<const std::uint8_t> key) {
  AesXts::check_key_size(key.size());
  return key.first(key.size() / 2);
}

// OpenSSL's answer for a sector of 20 bytes.
bool xts_gives_known_answer(const Program& program, AesCore core) {
  const Device& device = program.device();
  const std::vector<std::uint8_t> keys = counting_bytes(32);
  const AesKey data_key(device, core, std::span(keys).first(16));
  const AesKey tweak_key(device, core, std::span(keys).last(16));
  const auto text = device.upload(counting_bytes(20));
  XtsJob{program, data_key, tweak_key, Direction::encrypt}.run({20, 7}, text, text);
  if (device.download(text.as<std::uint32_t>()) !=
      std::vector<std::uint32_t>{0xef4cb234, 0x519c284f, 0x75f34c18, 0x3ddd8be7, 0xa26a7756})
    return false;
  XtsJob{program, data_key, tweak_key, Direction::decrypt}.run({20, 7}, text, text);
  return device.download(text) == counting_bytes(20);
}

}  // namespace

Recipe detail::aes_xts_recipe(AesCore core) { return aes_recipe("xts", "cl/aes/xts.cl", core, xts_gives_known_answer); }

void AesXts::check_key_size(std::size_t size) {
  if (size != 32 && size != 48 && size != 64) {
    throw BadArgument(
        fmt::format("the key has {} bytes; XTS takes a double key of 32, 48 or 64 (64, 96 or 128 hex digits)", size));
  }
}

AesXts::AesXts(const Device& device, std::span<const std::uint8_t> key, Timing timing)
    : data_(device, first_half(key), timing), tweak_(device, key.last(key.size() / 2), timing) {}

AesXts AesXts::on(const Device& device) const {
  AesXts other = *this;
  other.data_ = data_.on(device);
  other.tweak_ = tweak_.on(device);
  return other;
}

void AesXts::encrypt(const Sectors& sectors, const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const {
  xts(data_, tweak_, Direction::encrypt, sectors, in, out);
}

void AesXts::encrypt(const Sectors& sectors, std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const {
  xts(data_, tweak_, Direction::encrypt, sectors, in, out);
}

void AesXts::decrypt(const Sectors& sectors, const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const {
  xts(data_, tweak_, Direction::decrypt, sectors, in, out);
}

void AesXts::decrypt(const Sectors& sectors, std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const {
  xts(data_, tweak_, Direction::decrypt, sectors, in, out);
}

}  // namespace portakern
