#include <portakern/hash_function.hpp>

#define HASH "cl/x11/hash.cl"
#include "lib/hash/chain.hpp"
#include "lib/hash/host_engine.hpp"
#include "lib/x11/stages.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr StageRun later_stages{X11Stage::bmw, X11Stage::echo};

constexpr ChainEngine chain{
    [] { return recipes_for(later_stages); },
    [](const Device& device, const View<std::uint8_t>& slots) { run_on_device(device, later_stages, slots); },
    [](std::span<std::uint8_t> slot) { run_on_host(later_stages, slot); }};

std::optional<HashFunction> parse(std::string_view name) {
  return name == "x11" ? std::optional(HashFunction::x11()) : std::nullopt;
}

// The later stages have known answers of their own.
HashFunction sample() { return HashFunction(first_stage_of(HashFunction::x11().plan())); }

}  // namespace

namespace detail {
extern const HashKind x11_kind{.name = "x11",
                               .file = [] { return SourceFile(HASH); },
                               .on_host = core::host_engine,
                               .parse = parse,
                               .spellings = "x11",
                               .sample = sample,
                               .takes_bits = false,
                               .chain = &chain};
}  // namespace detail

HashFunction HashFunction::x11() {
  return HashFunction(HashPlan{.name = "x11",
                               .kind = &x11_kind,
                               .digest_bytes = 32,
                               .block_operations = text_of(X11Stage::blake).operations,
                               .has_later_stages = true});
}

}  // namespace portakern
