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

TEST_CASE_METHOD(Folder, "calc does each operation, in decimal", "[tools]") {
  CHECK(output_of(*this, "for op in mul div rem fdiv mod; do portakern calc $op 1000 -31; done") ==
        "-31000\n-32\n8\n-33\n-23\n");
  CHECK(output_of(*this, "portakern calc pow 10 600 | fold -w 70 | portakern calc sqrt @-") ==
        "1" + std::string(300, '0') + '\n');
  CHECK(output_of(*this, "portakern calc pow -1 0x10000000000000000") == "1\n");
  check_fails(*this, "portakern calc mod 1 0", 2, "division by zero");
  check_fails(*this, "portakern calc sqrt -4", 2, "negative");
  check_fails(*this, "portakern calc pow 2 -1", 2, "the exponent is negative");
  check_fails(*this, "portakern calc pow 10 1000000000000000", 2, "33219280948873");
}

TEST_CASE_METHOD(Folder, "calc powmod takes one problem, or a line for each", "[tools]") {
  CHECK(output_of(*this, "portakern calc powmod 2 5 6") == "2\n");
  const std::string wide = "0x1" + std::string(2100, '0');
  write("lines",
        "\xef\xbb\xbf"
        "2 5 6\r\n\r\n 0x10\t2  1_000 \r\n-2 3 5\r\n7 0 1\r\n2 8399 " +
            wide + "\r\n10 300 1" + std::string(301, '0'));
  CHECK(output_of(*this, "portakern calc powmod --batch lines | sed 5d") ==
        "2\n256\n2\n0\n1" + std::string(300, '0') + '\n');
  CHECK(output_of(*this, "portakern calc powmod --hex --batch - < lines | sed -n '2p;5p'") ==
        "0x100\n0x8" + std::string(2099, '0') + '\n');
  check_fails(*this, "printf '1 2 3\\n1 2 0\\n' | portakern calc powmod --batch - -o out", 2,
              "line 2: the modulus is zero");
  check_fails(*this, "echo 1 2 | portakern calc powmod --batch -", 2, "line 1: give a base, an exponent and a modulus");
  check_fails(*this, "echo 1 2 ff | portakern calc powmod --batch -", 2, "line 1: modulus: 'f' at position 1");
  check_fails(*this, "portakern calc add --batch lines", 2, "no operation for --batch; give one of: powmod mulmod");
}

TEST_CASE_METHOD(Folder, "calc has Python's bitwise operations, gcd, inverses and a prime test", "[tools]") {
  CHECK(output_of(*this, "for op in and or xor gcd; do portakern calc $op -12 90; done") == "80\n-2\n-82\n6\n");
  CHECK(
      output_of(*this, "portakern calc invert -3 10; portakern calc powmod 7 -2 1000; portakern calc mulmod -3 5 7") ==
      "3\n449\n6\n");
  CHECK(output_of(*this, "portakern calc --hex isprime 1000003; portakern calc isprime 2047") == "1\n0\n");
  check_fails(*this, "portakern calc invert 6 9 -o out", 1, "no inverse");
  check_fails(*this, "portakern calc powmod 6 -1 9", 1, "no inverse");
  check_fails(*this, "portakern calc invert 6 0", 2, "the modulus is zero");
  check_fails(*this, "portakern calc mulmod 6 2 -5", 2, "the modulus is negative");
  CHECK(names().empty());
}

TEST_CASE_METHOD(Folder, "each modular operation takes a batch", "[tools]") {
  const auto batch = [&](const std::string& operation, const std::string& lines) {
    write("lines", lines);
    return output_of(*this, "portakern calc " + operation + " --batch lines");
  };
  CHECK(batch("powmod", "7 -2 1000\n6 -1 9\n2 3 5\n") == "449\nnone\n3\n");
  CHECK(batch("mulmod", "3 5 7\n-3 5 7\n1e100 1e100 7\n0 0 1\n") == "1\n6\n2\n0\n");
  CHECK(batch("invert", "3 10\n6 9\n-3 10\n5 1\n0 7\n1e100 7\n1e3000 7\n") == "7\nnone\n3\n0\nnone\n2\n1\n");
  CHECK(batch("gcd --hex", "12 -90\n0 0\n0 17\n1e100 48\n1e3000 35\n") == "0x6\n0x0\n0x11\n0x10\n0x5\n");
  CHECK(batch("isprime --hex", "2\n2047\n0\n-7\n0x1fffffffffffffff\n1e3000\n") == "1\n0\n0\n0\n1\n0\n");
  check_fails(*this, "echo 1 0 | portakern calc invert --batch -", 2, "line 1: the modulus is zero");
  check_fails(*this, "echo 1,000 | portakern calc isprime --batch -", 2, "line 1: give a number, and not 2 words");
}

TEST_CASE_METHOD(Folder, "calc takes numbers as bc, spreadsheets and pipes give them", "[tools]") {
  write("wrapped", "1234\\\n5678\\\r\n90\n");
  CHECK(output_of(*this, "portakern calc add @wrapped 7e+21") == "7000000000001234567890\n");
  CHECK(output_of(*this, "echo 5 | portakern calc mul - -1.5E3") == "-7500\n");
  check_fails(*this, "portakern calc add 1.5e0 1", 2, "operand 1: the number has a fraction");
  check_fails(*this, "portakern calc add 1,000,000 1", 2, "separators of thousands");
  check_fails(*this, "portakern calc add 1 1e999999999999", 2, "operand 2: this exponent takes a number of");
  check_fails(*this, "echo 5 | portakern calc mul - @-", 2, "only one operand");
}

TEST_CASE_METHOD(Folder, "a batch may be saved by a spreadsheet, or wrapped by bc", "[tools]") {
  write("lines", "2,5,1e1,\n,,\n3; 2; 7.0\n\"2\",\"3\",\"5\"\n1\\\r\n2 1 1\\\n00\n");
  CHECK(output_of(*this, "portakern calc powmod --batch lines") == "2\n2\n3\n12\n");
  for (const std::string line : {"1,000 2,000 7", "1,000;2;7", R"("1,000",2,7)"}) {
    check_fails(*this, "echo '" + line + "' | portakern calc powmod --batch -", 2, "separators of thousands");
  }
}

TEST_CASE_METHOD(Folder, "a batch prints the results before a line that is past a limit", "[tools]") {
  std::string wrapped;
  for (int i = 0; i < 20'000; ++i) wrapped += std::string(68, '1') + "\\\n";
  for (const std::string& line : {std::string(1'100'000, '1'), wrapped, std::string("1e999999999999")}) {
    write("lines", "2 5 6\n2 3 5\n" + line + " 1 7\n");
    const auto result = run("portakern calc powmod --batch lines");
    CHECK((result.status == 2 && result.out == "2\n3\n"));
    CHECK_CONTAINS(result.err, "the limit is");
  }
}

TEST_CASE_METHOD(Folder, "pi prints its decimals, and refuses a count that is none or too large", "[tools]") {
  CHECK(output_of(*this, "portakern pi 1e1") == "3.1415926535\n");
  CHECK(output_of(*this, "portakern pi 4 -o pi && cat pi") == "3.1415\n");
  check_fails(*this, "portakern pi 1e15", 2, "1000000000000000 decimals");
  for (const char* bad : {"-1", "1.000", "1,000", "1e-1", "nan", "many"})
    check_fails(*this, std::string("portakern pi ") + bad, 2, "no count");
}

TEST_CASE_METHOD(Folder, "calc names what is wrong", "[tools]") {
  write("bad", "0x12\n34x\n");
  check_fails(*this, "portakern calc --hex add 1 0xfg", 2, "operand 2: 'g' at position 4");
  check_fails(*this, "portakern calc --hex add @bad 1", 2, "bad: 'x' at line 2, position 3");
  check_fails(*this, "portakern calc --hex add @missing 1", 1, "cannot read missing");
  check_fails(*this, "portakern calc --hex add 1", 2, "takes 2 operands");
  check_fails(*this, "portakern calc --hex nand 1 2", 2, "add sub");
  check_fails(*this, "portakern calc --hex shl 1 -1", 2, "negative");
  check_fails(*this, "portakern calc --hex shl 1 1000000000000000 -o out", 2, "1000000000000001 bits");
  CHECK(names() == std::vector<std::string>{"bad"});
}

}  // namespace
}  // namespace portakern::test
