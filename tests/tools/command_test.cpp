#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/support/loopback_server.hpp"
#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

constexpr const char* without_devices =
    "mkdir -p none; OCL_ICD_VENDORS=none/ OCL_ICD_FILENAMES= CUDA_VISIBLE_DEVICES= ";

TEST_CASE_METHOD(Folder, "each command has help with an example, and bad usage is status 2", "[tools]") {
  for (const std::string command : {"hash", "merkle", "search", "mine", "aes", "calc", "pi", "bench"}) {
    CHECK_CONTAINS(output_of(*this, "portakern " + command + " --help"), "Example:\n  portakern " + command);
  }
  CHECK(output_of(*this, "portakern --version").starts_with("portakern 0."));
  CHECK(output_of(*this, "portakern-probe --version").starts_with("portakern-probe 0."));
  check_fails(*this, "portakern", 2, "Usage");
  check_fails(*this, "portakern frobnicate", 2, "frobnicate");
  check_fails(*this, "portakern bench --slow", 2, "--slow");
  check_fails(*this, "portakern encrypt backup.tar", 2, "backup.tar; give the input as -i FILE");
  check_fails(*this, "portakern encrypt --slow", 2, "--slow\n");
  check_fails(*this, "portakern pi 1 2", 2, ": 2\n");
}

TEST_CASE_METHOD(Folder, "no device, an unknown device and too little memory are status 3", "[tools]") {
  check_fails(*this, without_devices + std::string("portakern calc --hex add 1 1"), 3, "pocl-opencl-icd");
  check_fails(*this, without_devices + std::string("portakern-probe"), 3, "pocl-opencl-icd");
  check_fails(*this, "portakern calc --hex add 1 1 --device abacus", 3, device().info().name);
  check_fails(*this, "portakern-probe --device abacus", 3, device().info().name);
  check_fails(*this, "PORTAKERN_DEVICE=abacus portakern bench", 3, "abacus");
  check_fails(*this, "PORTAKERN_MEMORY_LIMIT=1M portakern calc --hex shl 1 100000000", 3, "PORTAKERN_MEMORY_LIMIT");
}

TEST_CASE_METHOD(Folder, "a bad setting and a full disk are named", "[tools]") {
  check_fails(*this, "PORTAKERN_MEMORY_LIMIT=lots portakern bench", 2, "PORTAKERN_MEMORY_LIMIT is 'lots'");
  check_fails(*this, "PORTAKERN_PORTABLE=maybe portakern bench", 2, "PORTAKERN_PORTABLE is 'maybe'");
  check_fails(*this, "portakern calc --hex add 1 1 >/dev/full", 1, "No space left");
}

TEST_CASE_METHOD(Folder, "every count is read as any other number", "[tools]") {
  const std::string search = "portakern search --nonce decimal --all ";
  const std::string hits = output_of(*this, search + "--zero-bits 10 --from 1000 --count 20000");
  CHECK(!hits.empty());
  CHECK(output_of(*this, search + "--zero-bits 1e1 --from 1e+3 --count 2_0000") == hits);
  CHECK(output_of(*this, "portakern pi 0x2") == "3.14\n");
  const std::string xts =
      "head -c 500 /dev/zero | portakern aes encrypt --mode xts --key " + std::string(63, '0') + "1 ";
  CHECK(output_of(*this, xts + "--sector-size 1e2 --first-sector 1.8e19") ==
        output_of(*this, xts + "--sector-size 100 --first-sector 18000000000000000000"));
  check_fails(*this, search + "--zero-bits 1 --count 1.5e0", 2,
              "--count: '1.5e0' is no count: the number has a fraction");
  check_fails(*this, search + "--zero-bits 1 --count 1,000,000", 2, "separators of thousands");
  for (const std::string count : {"18446744073709551616", "1.9e19", "1e999999999999"}) {
    check_fails(*this, fmt::format("{}--zero-bits 1 --count {}", search, count), 2, "from 0 to 2^64 - 1");
  }
}

TEST_CASE_METHOD(Folder, "a device may be named by its place in the probe's list", "[tools]") {
  const std::string two = "export OCL_ICD_FILENAMES= CUDA_VISIBLE_DEVICES= POCL_DEVICES='pthread pthread'; ";
  const auto listed = [&](const std::string& options) {
    return nlohmann::json::parse(output_of(*this, two + "portakern-probe --json " + options))["devices"];
  };
  const auto all = listed("");
  const auto second = listed("--device 1");
  REQUIRE(second.size() == 1);
  CHECK(second[0]["spec"] == all[1]["spec"]);
  check_fails(*this, two + "portakern calc add 1 1 --device " + std::to_string(all.size()), 3, "\n  1  opencl:");
}

TEST_CASE_METHOD(Folder, "where no thread can start, commands work on their own or say why not", "[tools]") {
  write("a", Random(1).bytes(200'000));
  write("b", Random(2).bytes(300'000));
  CHECK(output_of(*this, without("threads") + "portakern hash a b - <a") == output_of(*this, "sha256sum a b - <a"));
  CHECK(output_of(*this, without("threads") + "portakern calc mul 6 7") == "42\n");
  const LoopbackServer unused;
  check_fails(*this, without("threads") + "portakern mine --url " + unused.url(), 2, "mine needs three threads");
}

TEST_CASE_METHOD(Folder, "the probe lists the device and passes its self-test", "[tools]") {
  const DeviceInfo& info = device().info();
  const auto report =
      nlohmann::json::parse(output_of(*this, "portakern-probe --json --self-test --device " + info.spec));
  REQUIRE(report["devices"].size() == 1);
  const auto& listed = report["devices"][0];
  CHECK(listed["spec"] == info.spec);
  CHECK(listed["name"] == info.name);
  CHECK(listed["backend"] == info.backend);
  CHECK(listed["default"] == true);
  CHECK(listed["self_test"]["sha256"] == "ok");
  CHECK(listed["fell_back"] == nlohmann::json::object());
  const std::string text = output_of(*this, "portakern-probe");
  CHECK_CONTAINS(text, info.name + "  (default)");
  CHECK_CONTAINS(text, listed["variant"].get<std::string>() + " kernels, abilities: ");
  for (const std::string ability : listed.at("abilities")) CHECK_CONTAINS(text, ability);
}

TEST_CASE_METHOD(Folder, "the examples print what they should", "[tools]") {
  const std::string type = device().info().type == DeviceType::gpu ? "gpu" : "cpu";
  // The first block of AES-128 under the zero key, as in the specification of GCM.
  const std::string block = "66e94bd4ef8a2c3b884cfa59ca342b2e\n";
  CHECK(output_of(*this, "example-own-queue " + type) == block);
  if (device().info().backend == "cuda") CHECK(output_of(*this, "example-own-stream") == block);
  CHECK(output_of(*this, "example-queued") == "55807554\n");  // Of that block's SHA-256.
  if (device().info().backend == "cuda") CHECK(output_of(*this, "example-own-kernel") == "ba7816bf\n");
}

TEST_CASE_METHOD(Folder, "the bench runs and checks every row, sized to a small budget", "[tools]") {
  const auto report =
      nlohmann::json::parse(output_of(*this, "PORTAKERN_MEMORY_LIMIT=16M portakern bench --quick --json"));
  CHECK(report["device"] == device().info().name);
  CHECK(report["backend"] == device().info().backend);
  std::string names;
  for (const auto& row : report["rows"]) {
    names += row["name"].get<std::string>() + ' ';
    CHECK((row["value"] > 0 && row["size"] > 0 && row["unit"].is_string()));
    CHECK((row.value("share", 0.0) > 0) == !contains(row["name"].get<std::string>(), "ceiling"));
  }
  CHECK(
      names ==
      "ceiling.alu ceiling.copy ceiling.link cubehash.x11 cubehash.4k sha256.1k sha256.mixed sha256.short "
      "sha256.long sha256.host "
      "sha512.1k sha3.1k blake3.1k blake3.one blake3.pageable merkle.bitcoin "
      "x11.headers x11.blake x11.bmw x11.groestl x11.skein x11.jh x11.keccak x11.luffa x11.shavite x11.simd x11.echo "
      "search.amoveo search.bitcoin search.decimal search.general search.x11 aes128.ecb aes128.ecb.decrypt aes128.ctr "
      "aes128.ctr.bitsliced aes256.xts aes256.xts.decrypt aes256.gcm aes256.gcm.decrypt aes256.gcm.batch "
      "aes256.gcm.batch.decrypt aes128.ecb.host aes256.ctr.pageable aes256.gcm.32 aes256.gcm.1400 aes256.gcm.call "
      "int.add int.add.carry int.mul.20 int.mul.24 "
      "int.mul.30 int.div.27 "
      "int.sqrt.27 int.decimal.27 pi.8 pi.9 powmod.256 powmod.384 powmod.1024 powmod.1536 powmod.2048 powmod.4096 "
      "powmod.8192 powmod.2048.few powmod.2048.e65537 powmod.2048.constant mulmod.2048 mulmod.2048.shared invert.256 "
      "invert.2048 gcd.2048 prime.1024 ");
  CHECK_CONTAINS(output_of(*this, "portakern bench --quick ceiling.a | tail -n +2"), "Tops/s");
  check_fails(*this, "portakern bench ceiling md5", 2, "no row starts with 'md5'");
}

TEST_CASE_METHOD(Folder,
                 "the bench sweeps a hash and GCM over the sizes of messages, and powmod over widths and counts",
                 "[tools]") {
  const std::string bench = "PORTAKERN_MEMORY_LIMIT=4M portakern bench --json --sweep ";
  const auto rows = nlohmann::json::parse(output_of(*this, bench + "sha256"))["rows"];
  REQUIRE(rows.size() == 14);
  CHECK(rows.front()["name"] == "device.256");
  CHECK(rows.back()["name"] == "host.1048576");
  for (const auto& row : rows) CHECK((row["value"] > 0 && row["size"] == 1 << 20));
  const auto widths = nlohmann::json::parse(output_of(*this, bench + "powmod bits.32 items.8192"))["rows"];
  REQUIRE(widths.size() == 3);
  CHECK(widths[1]["name"] == "bits.320");
  CHECK(widths[2]["unit"] == "ms");
  const auto sizes = nlohmann::json::parse(output_of(*this, bench + "gcm --quick batch.65536 column.32"))["rows"];
  REQUIRE(sizes.size() == 3);
  CHECK(sizes[2]["name"] == "column.32768");
  check_fails(*this, bench + "md5", 2, "'md5' is no hash function");
}

TEST_CASE_METHOD(Folder, "the chart shows rates and times as multiples of a peer's speed", "[tools]") {
  write(
      "fast",
      R"({"device": "A<B", "rows": [{"name": "rate", "value": 30, "unit": "GB/s"}, {"name": "time", "value": 2, "unit": "ms"}]})");
  const std::string svg =
      output_of(*this, "sed s/30/5/ fast > portable; portakern-chart fast portable rate one 10 time two 5");
  for (const char* part : {"A&lt;B", ">3.00<", ">0.50<", ">2.50<"}) CHECK_CONTAINS(svg, part);
}

}  // namespace
}  // namespace portakern::test
