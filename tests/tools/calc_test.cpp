#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

TEST_CASE_METHOD(Folder, "calc takes signed operands in decimal, hex and files", "[tools]") {
  CHECK(output_of(*this, "portakern calc --hex sub 5 3") == "0x2\n");
  CHECK(output_of(*this, "portakern calc --hex add -0x20 +1") == "-0x1f\n");
  CHECK(output_of(*this, "portakern calc shr -0x100000001 32 --hex") == "-0x2\n");
  CHECK(output_of(*this, "portakern calc --hex shr -7 0x10000000000000000") == "-0x1\n");
  write("a",
        "\xef\xbb\xbf"
        "0xFFFF_FFFF\r\n  ffff ffff\r\n");
  CHECK(output_of(*this, "echo 64 | portakern calc --hex -o a shl @a @-").empty());
  CHECK(read("a") == "0xffffffffffffffff0000000000000000\n");
}

TEST_CASE_METHOD(Folder, "calc names what is wrong", "[tools]") {
  write("bad", "0x12\n34x\n");
  check_fails(*this, "portakern calc --hex add 1 0xfg", 2, "operand 2: 'g' at position 4");
  check_fails(*this, "portakern calc --hex add @bad 1", 2, "bad: 'x' at line 2, position 3");
  check_fails(*this, "portakern calc --hex add @missing 1", 1, "cannot read missing");
  check_fails(*this, "portakern calc --hex add 1", 2, "takes 2 operands");
  check_fails(*this, "portakern calc --hex xor 1 2", 2, "add sub");
  check_fails(*this, "portakern calc --hex shl 1 -1", 2, "negative");
  check_fails(*this, "portakern calc --hex shl 1 1000000000000000 -o out", 2, "1000000000000001 bits");
  CHECK(names() == std::vector<std::string>{"bad"});
}

}  // namespace
}  // namespace portakern::test
