#include <nlohmann/json.hpp>

#include "tests/tools/search_checks.hpp"

namespace portakern::test {
namespace {

const std::string hello_search = "portakern " + hello_options;
const std::string first_header =
    "0100000000000000000000000000000000000000000000000000000000000000000000003ba3edfd7a7b12b27ac72c3e67768f617fc81bc3"
    "888a51323a9fb8aa4b1e5e4a29ab5f49ffff001d";

TEST_CASE_METHOD(Folder, "search -a sha512 prints the nonces whose sha512sum passes", "[tools]") {
  const std::string hits = output_of(*this, R"(for n in {0..199}; do printf hello$n > $n; done
                                              sha512sum {0..199} | awk '/^0/ { print $2, $1 }')");
  CHECK(!hits.empty());
  CHECK(output_of(*this, "portakern search -a sha512 --prefix hello --nonce decimal --zero-bits 4 --count 200 --all") ==
        hits);
}

TEST_CASE_METHOD(Folder, "search prints the lowest hit, or all of them, as text or JSON", "[tools]") {
  const std::string lines = hello_hits(8, 10, 5000);
  CHECK(output_of(*this, hello_search + "--zero-bits 8 --from 010 --count 5000 --all") == lines);
  CHECK(output_of(*this, hello_search + "--amoveo 2047 --from 0xa") == first_line(lines));
  CHECK(output_of(*this, hello_search + "--target 00" + std::string(62, 'F') + " --from 10") == first_line(lines));
  CHECK(output_of(*this,
                  "portakern search -a cubehash16/32-512 --prefix-hex 01 --nonce le:2 --suffix-hex 0xFF --zero-bits 0 "
                  "--from 515 --json") == fmt::format(R"({{"nonce":"515","digest":"{}","message":"010302ff"}})"
                                                      "\n",
                                                      hex_of(plain_cubehash(from_hex("010302ff")))));
}

TEST_CASE_METHOD(Folder, "search -a takes SHA-3 and BLAKE3", "[tools]") {
  for (const auto& [name, oracle] : {std::pair("sha3-256", "openssl dgst -sha3-256 -r"), {"blake3", "b3sum"}}) {
    const std::string digest = output_of(*this, fmt::format("printf hello77! | {} | head -c 64", oracle));
    CHECK(output_of(*this, fmt::format("{}-a {} --count 99 --equals {}", hello_search, name, digest)) ==
          "77 " + digest + '\n');
  }
}

TEST_CASE_METHOD(Folder, "search --equals finds the message of a digest", "[tools]") {
  const std::string digest = hex_of(openssl_sha256(bytes_of("hello4711!")));
  const std::string range = " --count 9000 --all --checkpoint place";
  CHECK(output_of(*this, hello_search + "--equals " + digest + range) == "4711 " + digest + '\n');
  check_fails(*this, hello_search + "--target " + digest + range, 2, "the checkpoint of another search");
  check_fails(*this, hello_search + "--count 4711 --equals " + digest, 1, "no hit");
  check_fails(*this, hello_search + "--equals 00ff", 2, "--equals: there are 4 hex digits, and must be 64");
  check_fails(*this, hello_search + "--zero-bits 1 --equals " + digest, 2, "excludes");
}

TEST_CASE_METHOD(Folder, "an option's text stays as it is, also if empty", "[tools]") {
  CHECK_CONTAINS(output_of(*this, "portakern search --prefix= --suffix '[=]' --nonce hex --zero-bits 0 --json"),
                 R"("message":"305b3d5d")");
}

TEST_CASE_METHOD(Folder, "search solves Bitcoin's first header", "[tools]") {
  const std::string bitcoin =
      "portakern search --bitcoin " + first_header + "00000000 --from 2083200000 --count 100000";
  const std::string block_hash = "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f";
  CHECK(output_of(*this, bitcoin) == "2083236893 " + block_hash + '\n');
  CHECK_CONTAINS(output_of(*this, bitcoin + " --json --target " + block_hash), first_header + "1dac2b7c");
  check_fails(*this, bitcoin + " --target " + block_hash.substr(0, 63) + 'e', 1, "no hit");
}

TEST_CASE_METHOD(Folder, "search exits 1 without a hit, and 2 on bad input", "[tools]") {
  check_fails(*this, hello_search + "--zero-bits 80 --count 1000", 1, "no hit");
  check_fails(*this, hello_search, 2, "say what a hit is");
  check_fails(*this, hello_search + "--zero-bits 1 --amoveo 1", 2, "excludes");
  check_fails(*this, hello_search + "--target 00ff", 2, "--target: there are 4 hex digits, and must be 64");
  check_fails(*this, hello_search + "--amoveo 1 --from -1", 2, "--from: '-1'");
  check_fails(*this, hello_search + "--amoveo 1 --from 18446744073709551615 --count 2", 2, "passes");
  check_fails(*this, hello_search + "--amoveo 4294967296", 2, "at most 65535");
  check_fails(*this, "portakern search --nonce be:9 --amoveo 1", 2, "be:1 to be:8");
  check_fails(*this, "portakern search --nonce hex --prefix-hex 0g --amoveo 1", 2, "--prefix-hex: 'g' at position 2");
  check_fails(*this, "portakern search --bitcoin " + first_header, 2, "has 76 bytes");
}

TEST_CASE_METHOD(Folder, "two PoCL devices give what one gives", "[tools]") {
  const std::string two = "OCL_ICD_FILENAMES= CUDA_VISIBLE_DEVICES= POCL_DEVICES='pthread pthread' " + hello_search +
                          "--zero-bits 6 --count 50000 ";
  const std::string lines = hello_hits(6, 0, 50'000);
  CHECK((output_of(*this, two + "--all --device all") == lines));
  CHECK(output_of(*this, two + "--device 'opencl:1, opencl:0'") == first_line(lines));
  check_fails(*this, two + "--device cpu,abacus", 3, "abacus");
}

TEST_CASE_METHOD(Folder, "a search goes on from its checkpoint after a signal, and skips no nonce", "[tools]") {
  const bool is_gpu = device().info().type == DeviceType::gpu;
  const std::string endless = hello_search + (is_gpu ? "--zero-bits 28" : "--zero-bits 17") + " --all --from 5";
  const auto place = [&] { return std::stoull(nlohmann::json::parse(read("place"))["searched"].get<std::string>()); };
  const auto run_until_it_moves_on = [&](const std::string& signal, std::uint64_t from) {
    return run(fmt::format("set -m; {} --checkpoint place >> hits & for i in {{1..1200}}; do sleep 0.1; "
                           "grep -qs searched place && ! grep -q '\"searched\": \"{}\"' place && break; done; kill -{} "
                           "$!; wait $!",
                           endless, from, signal))
        .status;
  };
  CHECK(run_until_it_moves_on("KILL", 0) == 137);
  const std::uint64_t first_place = place();
  CHECK(run_until_it_moves_on("INT", first_place) == 130);
  CHECK((first_place > 0 && place() > first_place));
  // After kill -9, hits since the last save come again.
  CHECK((output_of(*this, "sort -nu hits") == output_of(*this, fmt::format("{} --count {}", endless, place()))));
}

TEST_CASE_METHOD(Folder, "a search holds its checkpoint against a second one, and outlives a hang-up under nohup",
                 "[tools]") {
  const std::string endless = hello_search + "--zero-bits 200 --checkpoint place";
  const auto result = run(fmt::format(R"(
      await_save() {{ old=$(cat place); for i in {{1..1200}}; do [[ $(cat place) == "$old" ]] && kill -0 $! || break; sleep 0.1; done; }}
      nohup {0} & await_save; await_save
      timeout 60 {0}; echo second $?
      kill -HUP $!; await_save; await_save; kill $!; wait $!; echo first $?
      {0} & await_save; kill $!; wait $!; echo third $?)",
                                      endless));
  CHECK(result.out == "second 2\nfirst 143\nthird 143\n");
  CHECK_CONTAINS(result.err, "place is in use by another search");
}

TEST_CASE_METHOD(Folder, "a checkpoint of version 1 opens, and any other file is refused and left as it is",
                 "[tools]") {
  const std::string puzzle = hex_of(openssl_sha256(bytes_of("sha256\n68656c6c6f\ndecimal\n21\nzero-bits 8\n")));
  const std::string stored =
      R"({"format": "portakern-search-checkpoint", "version": 1, "puzzle": ")" + puzzle +
      R"(", "from": "100", "last": "5099", "all": true, "searched": "3000", "printed_a_hit": true, "finished": false})";
  const std::string same = hello_search + "--zero-bits 8 --all --from 100 --count 5000 --checkpoint ";
  write("place", "\xef\xbb\xbf" + stored + "\r\n");
  CHECK(output_of(*this, same + "place") == hello_hits(8, 3100, 2000));
  CHECK(output_of(*this, same + "place").empty());

  const std::string lowest = hello_search + "--zero-bits 12 --checkpoint lowest";
  CHECK(output_of(*this, lowest + " && " + lowest) ==
        first_line(hello_hits(12, 0, 50'000)) + first_line(hello_hits(12, 0, 50'000)));

  write("place", stored);
  check_fails(*this, hello_search + "--zero-bits 9 --all --from 100 --count 5000 --checkpoint place", 2,
              "another search");
  check_fails(*this, hello_search + "--zero-bits 8 --all --checkpoint place", 2, "another search");
  CHECK(read("place") == stored);
  check_fails(*this, "sed 's/: 1,/: 2,/' place > later; " + same + "later", 2, "later version");
  check_fails(*this, "head -c 99 place > cut; " + same + "cut", 2, "damaged");
  CHECK(read("cut").size() == 99);
  check_fails(*this, same + "no/folder", 1, "cannot write no/folder");
}

}  // namespace
}  // namespace portakern::test
