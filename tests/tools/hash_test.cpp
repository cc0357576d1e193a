#include <algorithm>

#include "tests/support/oracles.hpp"
#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

const std::string hash = "portakern hash -a cubehash16/32-512 --lines ";

TEST_CASE_METHOD(Folder, "hash takes lines as people save them", "[tools]") {
  const Bytes a = Random(1).bytes(64);
  const Bytes b = Random(2).bytes(64);
  const std::string digests = hex_of(plain_cubehash(a)) + '\n' + hex_of(plain_cubehash(b)) + '\n';
  std::string upper = hex_of(b);
  std::ranges::transform(upper, upper.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
  write("clean", hex_of(a) + '\n' + hex_of(b) + '\n');
  write("windows", "\xef\xbb\xbf" + hex_of(a) + "\r\n \t0X" + upper + ' ');
  write("empty", "");
  CHECK(output_of(*this, hash + "--hex clean empty windows - < clean") == digests + digests + digests);

  const std::string text(64, 'x');
  CHECK(output_of(*this, "echo " + text + " | " + hash) == hex_of(plain_cubehash(bytes_of(text))) + '\n');
}

TEST_CASE_METHOD(Folder, "hash names the file, the line and the cause of an error", "[tools]") {
  const std::string line(128, '0');
  write("bad", line + "\n  00zz\n");
  write("odd", "abc");
  write("short", line + "\nabcd");
  write("wide", std::string("\xff\xfe"
                            "0\0",
                            4));
  check_fails(*this, hash + "--hex bad", 2, "bad, line 2: 'z' at position 5");
  check_fails(*this, hash + "--hex odd", 2, "odd, line 1: the count of hex digits, 3, is odd");
  check_fails(*this, hash + "--hex short", 2, "short, line 2: the message has 2 bytes");
  check_fails(*this, hash + "--hex wide", 2, "UTF-16");
  check_fails(*this, "portakern hash -a cubehash512 --lines", 2, "cubehash16+16/32+32-512");

  write("good", line);
  const auto result = run(hash + "--hex missing . good");
  CHECK(result.status == 1);
  CHECK(result.out == hex_of(plain_cubehash(Bytes(64))) + '\n');
  CHECK_CONTAINS(result.err, "cannot read missing: No such file");
  CHECK_CONTAINS(result.err, "cannot read .: Is a directory");
}

}  // namespace
}  // namespace portakern::test
