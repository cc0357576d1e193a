// Draws the README's chart: how many times as fast as its peer each row is, with and without the vendor's primitives.
//
// Usage: portakern-chart BENCH.json PORTABLE.json ROW PEER FIGURE [ROW PEER FIGURE]... > chart.svg
// The two files are from `portakern bench --json`, and a peer's figure is in its row's unit.

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <portakern/error.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/input.hpp"

namespace portakern::tools {
namespace {

using nlohmann::json;

constexpr double width = 760;
constexpr double left = 200;
constexpr double longest_bar = 500;
constexpr double top = 64;
constexpr double row_height = 42;
constexpr const char* fast_colour = "#1f6feb";
constexpr const char* portable_colour = "#9ec5fe";

struct Bars {
  std::string row;
  std::string peer;
  double fast = 0;
  double portable = 0;
};

double times_as_fast(const json& report, const std::string& name, double peer) {
  for (const json& row : report.at("rows")) {
    if (row.at("name") != name) continue;
    const double ratio = row.at("value").get<double>() / peer;
    return row.at("unit") == "s" || row.at("unit") == "ms" ? 1 / ratio : ratio;
  }
  throw BadArgument(fmt::format("a report has no row {}", name));
}

std::string text(double x, double y, std::string_view content, std::string_view attributes = "") {
  std::string escaped;
  for (const char c : content) escaped += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string{c};
  return fmt::format("<text x='{:.0f}' y='{:.0f}'{}>{}</text>\n", x, y, attributes, escaped);
}

std::string bar(double x, double y, double length, const char* colour, std::string_view label) {
  return fmt::format("<rect x='{:.0f}' y='{:.0f}' width='{:.1f}' height='14' fill='{}'/>\n", x, y, length, colour) +
         text(x + length + 5, y + 11, label);
}

std::string chart(const std::string& device, const std::vector<Bars>& rows) {
  double highest = 1;
  for (const Bars& bars : rows) highest = std::max({highest, bars.fast, bars.portable});
  const double scale = longest_bar / highest;
  const double bottom = top + row_height * static_cast<double>(rows.size());
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {0} {1}' width='{0}' font-family='sans-serif' "
      "font-size='12'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n"
      "<path d='M{2:.0f} {3}V{4}' stroke='#888'/>\n",
      width, bottom + 24, left + scale, top - 6, bottom);
  svg += text(12, 22, "Times as fast as the peer, on one " + device, " font-size='15' font-weight='bold'");
  svg += bar(left, 34, 14, fast_colour, "portakern through OpenCL") +
         bar(left + 220, 34, 14, portable_colour, "the same, with the portable text");
  svg += text(left + scale, bottom + 14, "the peer", " text-anchor='middle' fill='#555'");
  double y = top;
  for (const Bars& bars : rows) {
    svg += text(left - 8, y + 11, bars.row, " text-anchor='end' font-weight='bold'");
    svg += text(left - 8, y + 27, bars.peer, " text-anchor='end' fill='#555'");
    svg += bar(left, y, scale * bars.fast, fast_colour, fmt::format("{:.2f}", bars.fast));
    svg += bar(left, y + 16, scale * bars.portable, portable_colour, fmt::format("{:.2f}", bars.portable));
    y += row_height;
  }
  return svg + "</svg>\n";
}

int run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 5 || arguments.size() % 3 != 2)
    throw BadArgument("give BENCH.json PORTABLE.json, then ROW PEER FIGURE for each row");
  const auto read = [](const std::string& path) { return json::parse(Input(path).read_text(1 << 20)); };
  const json fast = read(arguments[0]);
  const json portable = read(arguments[1]);
  std::vector<Bars> rows;
  for (std::size_t i = 2; i < arguments.size(); i += 3) {
    const double peer = json::parse(arguments[i + 2]);
    rows.push_back({arguments[i], arguments[i + 1], times_as_fast(fast, arguments[i], peer),
                    times_as_fast(portable, arguments[i], peer)});
  }
  fmt::print("{}", chart(fast.at("device"), rows));
  return done;
}

}  // namespace
}  // namespace portakern::tools

int main(int argc, char** argv) {
  return portakern::tools::run_reporting_errors("portakern-chart", [&] {
    return portakern::tools::run({argv + 1, argv + argc});
  });
}
