#include "tools/probe/report.hpp"

#include "tests/tools/checks.hpp"
#include "tools/probe/examination.hpp"
#include "tools/probe/redaction.hpp"

namespace portakern::test {
namespace {

using Json = nlohmann::ordered_json;

const std::vector<std::string> names{"jane", "gpu", "gpu.example.org", "/home/Jane Doe", "/", ""};

tools::Measurement fail_with_a_log(const tools::Harness& /*harness*/) { throw DeviceFailed("/tmp/x/k.cl:3: for jane"); }
tools::Measurement take_a_second(const tools::Harness& /*harness*/) { return tools::in_gigabytes(2'000'000'000, 1); }

TEST_CASE("redaction takes out names and paths, and leaves the rest of a compiler's log") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"/var/cache/pocl/k.cl:12:3: error: a / b // c", "<path>:12:3: error: a / b // c"},
      {"in '/mnt/My Own Disk/k.cl', ~/k and ../k", "in '<path>', <path>"},
      {"no room in /home/Jane Doe today", "no room in <path> today"},
      {R"(-I/opt/x, cache/k.cl, C:\Users\x)", "<path>, <path>, C:<path>"},
      {"JANE@gpu.example.org is not janet", "<name>@<name> is not janet"},
      {"RX 470/480 at 3 GB/s", "RX 470/480 at 3 GB/s"},
  }));
  CHECK(tools::redacted(text, names) == expected);
}

TEST_CASE_METHOD(Folder, "the private names have this user and this host", "[tools]") {
  CHECK(tools::redacted(output_of(*this, "uname -n; id -un 2>/dev/null || uname -n"), tools::private_names()) ==
        "<name>\n<name>\n");
}

TEST_CASE("a report records a row that fails, and goes on with the device opened anew") {
  int openings = 0;
  tools::Examination examination(device().info(), true, [&] {
    ++openings;
    return device();
  });
  examination.test_program("bench");
  examination.measure({"ceiling.link", "GB/s", "bytes", take_a_second});
  CHECK_FALSE(examination.has_failed());
  examination.measure({"ceiling.alu", "Tops/s", "words", fail_with_a_log});
  examination.measure({"sha256.1k", "GB/s", "bytes", take_a_second});
  examination.measure({"sha256.host", "GB/s", "bytes", take_a_second});
  CHECK(examination.has_failed());
  CHECK(openings == 2);

  const Json report =
      tools::report_of({{"devices", Json::array({examination.findings()})}, {"notes", Json::array()}}, "1.2", names);
  CHECK(report.at("portakern") == "1.2");
  const Json& found = report.at("devices").at(0);
  CHECK(found.at("abilities").is_array());
  CHECK(found.at("self_test") == Json{{"bench", "ok"}});
  CHECK(found.at("fell_back") == Json::object());
  const Json& rows = found.at("bench");
  CHECK(rows.at(1) == Json{{"name", "ceiling.alu"}, {"error", "ceiling.alu: <path>:3: for <name>"}});
  CHECK(rows.at(2).at("value") == 2);
  CHECK_FALSE(rows.at(2).contains("share"));
  CHECK(rows.at(3).at("share") == 1);
}

TEST_CASE("a report records a device that does not open, and no private word of any message") {
  const std::string log = "jane cannot write /srv/secret/k.cl";
  tools::Examination examination(
      {.spec = "opencl:0", .backend = "opencl", .name = log, .driver = log, .type = DeviceType::gpu}, false,
      [&]() -> Device { throw DeviceFailed(log); });
  examination.test_program("bench");
  examination.measure(tools::all_rows().front());
  Json findings = examination.findings();
  findings["fell_back"]["sha256"] = log;

  const Json report =
      tools::report_of({{"devices", Json::array({findings})}, {"notes", Json::array({log})}}, "1.2", names);
  for (const std::string place :
       {"/notes/0", "/devices/0/name", "/devices/0/driver", "/devices/0/error", "/devices/0/self_test/bench",
        "/devices/0/fell_back/sha256", "/devices/0/bench/0/error"}) {
    CHECK(report.at(Json::json_pointer(place)) == "<name> cannot write <path>");
  }
  CHECK(report.at("devices").at(0).at("type") == "gpu");
}

TEST_CASE_METHOD(Folder, "the probe writes a report also where no device matches", "[tools]") {
  check_fails(*this, "portakern-probe --report card.json --device abacus", 3, "no device matches 'abacus'");
  const Json report = Json::parse(read("card.json"));
  CHECK(report.at("format") == "portakern-report");
  CHECK(report.at("devices") == Json::array());
  check_fails(*this, "portakern-probe --report missing/card.json", 1, "missing/card.json");
  check_fails(*this, "PORTAKERN_PORTABLE=maybe portakern-probe --report other.json", 2, "PORTAKERN_PORTABLE");
  CHECK_FALSE(std::filesystem::exists(path() / "other.json"));
}

}  // namespace
}  // namespace portakern::test
