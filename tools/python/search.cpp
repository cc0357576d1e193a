#include <algorithm>

#include <fmt/ranges.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <portakern/search.hpp>

#include "tools/python/arrays.hpp"
#include "tools/python/devices.hpp"
#include "tools/python/module.hpp"

namespace portakern::python {
namespace {

// As the caller gave them. The options of `portakern search` have the same names.
struct Arguments {
  nb::handle prefix;
  std::optional<std::string> nonce;
  nb::handle suffix;
  std::optional<std::string> function;
  nb::handle zero_bits, target, equals, amoveo, bitcoin, dash;
};

std::vector<std::uint8_t> part_of_message(nb::handle part, std::string_view what) {
  if (part.is_none()) return {};
  return copy_bytes(nb::isinstance<nb::str>(part) ? part.attr("encode")() : part, what);
}

std::size_t count_given(std::initializer_list<nb::handle> objects) {
  return static_cast<std::size_t>(std::ranges::count_if(objects, [](nb::handle any) { return !any.is_none(); }));
}

Puzzle puzzle_of_header(const Arguments& given) {
  if (given.nonce || given.function ||
      count_given(
          {given.prefix, given.suffix, given.zero_bits, given.equals, given.amoveo, given.bitcoin, given.dash}) > 1)
    throw BadArgument("a block header says all of a puzzle; only a target goes with it");
  const bool is_dash = given.bitcoin.is_none();
  const auto header = copy_bytes(is_dash ? given.dash : given.bitcoin, "the header");
  if (given.target.is_none()) return is_dash ? dash_puzzle(header) : bitcoin_puzzle(header);
  const auto target = BitcoinTarget::from_bytes(copy_bytes(given.target, "the target"));
  return is_dash ? dash_puzzle(header, target) : bitcoin_puzzle(header, target);
}

Puzzle puzzle_of(const Arguments& given) {
  if (count_given({given.bitcoin, given.dash}) > 0) return puzzle_of_header(given);
  if (!given.nonce) throw BadArgument("say how the nonce is written: nonce='be:BYTES', 'le:BYTES', 'decimal' or 'hex'");
  if (count_given({given.zero_bits, given.target, given.equals, given.amoveo}) != 1)
    throw BadArgument("say what a hit is, by one of zero_bits, target, equals and amoveo");
  Puzzle puzzle{HashFunction::parse(given.function.value_or("sha256")), part_of_message(given.prefix, "the prefix"),
                NonceEncoding::parse(*given.nonce), part_of_message(given.suffix, "the suffix")};
  const auto word = [](nb::handle number, const char* what) {
    return static_cast<std::uint32_t>(count_of(number, what, std::numeric_limits<std::uint32_t>::max()));
  };
  if (!given.zero_bits.is_none()) puzzle.test = ZeroBits{word(given.zero_bits, "zero_bits")};
  if (!given.target.is_none()) puzzle.test = Target{copy_bytes(given.target, "the target")};
  if (!given.equals.is_none()) puzzle.test = Target{copy_bytes(given.equals, "equals"), true};
  if (!given.amoveo.is_none()) puzzle.test = AmoveoScore{word(given.amoveo, "amoveo")};
  return puzzle;
}

SearchDevices devices_of(nb::handle argument) {
  if (argument.equal(nb::str("all"))) return without_gil([] { return Device::open_several("all"); });
  if (!nb::isinstance<nb::list>(argument) && !nb::isinstance<nb::tuple>(argument)) return device_or_best(argument);
  std::vector<Device> devices;
  for (const nb::handle each : items_of(argument)) devices.push_back(device_or_best(each));
  return devices;
}

template <class Find>
void bind_finder(nb::module_& module, const char* name, const char* text, Find find) {
  const auto call = [find](nb::handle prefix, const std::optional<std::string>& nonce, nb::handle suffix,
                           const std::optional<std::string>& function, nb::handle zero_bits, nb::handle target,
                           nb::handle equals, nb::handle amoveo, nb::handle bitcoin, nb::handle dash, nb::handle start,
                           nb::handle count, nb::handle device) {
    const Puzzle puzzle =
        puzzle_of({prefix, nonce, suffix, function, zero_bits, target, equals, amoveo, bitcoin, dash});
    NonceRange range{count_of(start, "start")};
    if (!count.is_none()) range.count = count_of(count, "count");
    const SearchDevices devices = devices_of(device);
    return without_gil([&] { return find(devices, puzzle, range); });
  };
  const auto option = [](const char* keyword) { return nb::arg(keyword) = nb::none(); };
  module.def(name, call, nb::kw_only(), option("prefix"), option("nonce"), option("suffix"), option("function"),
             option("zero_bits"), option("target"), option("equals"), option("amoveo"), option("bitcoin"),
             option("dash"), "start"_a.none() = 0, option("count"), option("device"), text);
}

}  // namespace

void bind_search(nb::module_& module) {
  nb::class_<Hit>(module, "Hit", "A nonce whose digest passes. The host has computed that again.")
      .def_ro("nonce", &Hit::nonce)
      .def_prop_ro("message", [](const Hit& hit) { return bytes_object(hit.message); })
      .def_prop_ro("digest", [](const Hit& hit) { return bytes_object(hit.digest); })
      .def("__getstate__", [](const Hit& hit) { return std::tuple(hit.nonce, hit.message, hit.digest); })
      .def("__setstate__",
           [](Hit* self, const std::tuple<std::uint64_t, decltype(Hit::message), decltype(Hit::digest)>& parts) {
             new (self) Hit{std::get<0>(parts), std::get<1>(parts), std::get<2>(parts)};
           })
      .def("__repr__", [](const Hit& hit) {
        return fmt::format("<portakern.Hit {} {:02x}>", hit.nonce, fmt::join(hit.digest, ""));
      });
  bind_finder(module, "search", "The lowest hit of prefix, nonce and suffix, or of a block header; or None.",
              [](const SearchDevices& devices, const Puzzle& puzzle, const NonceRange& range) {
                return search(devices, puzzle, range);
              });
  bind_finder(module, "search_all", "Every hit of the range, in ascending order.",
              [](const SearchDevices& devices, const Puzzle& puzzle, const NonceRange& range) {
                std::vector<Hit> hits;
                search_all(devices, puzzle, range, [&](const Hit& hit) { hits.push_back(hit); });
                return hits;
              });
}

}  // namespace portakern::python
