#include <fmt/core.h>

#include "tests/support/aes.hpp"

#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

const std::string key = "000102030405060708090a0b0c0d0e0f";
const std::string encrypt = "portakern aes encrypt --mode ecb --key " + key;
const std::string decrypt = "portakern aes decrypt --mode ecb --key " + key;
using Names = std::vector<std::string>;

TEST_CASE_METHOD(Folder, "a file of 218,103,808 bytes equals that of openssl enc", "[tools]") {
  write("plain", Random(1).bytes(218'103'808));
  output_of(*this, encrypt + " -i plain -o cipher && openssl enc -aes-128-ecb -K " + key + " -in plain | cmp - cipher");
}

TEST_CASE_METHOD(Folder, "files go both ways between aes and openssl enc", "[tools]") {
  write("plain", Random(3).bytes(100'003));
  for (const std::string mode : {"cbc", "ctr"}) {
    const std::string ours = fmt::format("--mode {0} --key {1}{1} --iv {1}", mode, key);
    const std::string theirs = fmt::format("openssl enc -aes-256-{0} -K {1}{1} -iv {1}", mode, key);
    output_of(*this,
              fmt::format("portakern aes encrypt --constant-time -i plain {} | {} -d | cmp - plain", ours, theirs));
    output_of(*this, fmt::format("{} -in plain | portakern aes decrypt {} | cmp - plain", theirs, ours));
  }
}

TEST_CASE_METHOD(Folder, "aes does XTS by sectors", "[tools]") {
  const Bytes plain = Random(4).bytes(10'020);
  write("plain", plain);
  const std::string double_key = key + std::string(32, 'e');
  const std::string xts = " --mode xts --key " + double_key;
  CHECK(bytes_of(output_of(*this, "portakern aes encrypt -i plain" + xts)) ==
        openssl_encrypt_xts(from_hex(double_key), {}, plain));
  write("cipher", openssl_encrypt_xts(from_hex(double_key), {4096, 77}, plain));
  output_of(*this, "portakern aes decrypt --sector-size 4096 --first-sector 77 -i cipher" + xts + " | cmp - plain");
  check_fails(*this, "portakern aes encrypt --sector-size 1001 -i plain -o new" + xts, 2, "ends 10 bytes into");
  check_fails(*this, "portakern aes encrypt --sector-size 0 -i plain -o new" + xts, 2, "XTS takes 16 to");
}

TEST_CASE_METHOD(Folder, "aes checks a GCM tag before it releases a byte, from a file or a pipe", "[tools]") {
  const Bytes plain = Random(5).bytes((32 << 20) - 9);  // The tag lies across two pieces.
  const Sealed sealed = openssl_encrypt_gcm(from_hex(key), Bytes(12), {0xab}, plain);
  write("plain", plain);
  write("text", sealed.text);
  write("tag", sealed.tag);
  const std::string gcm = " --mode gcm --key " + key + " --iv " + std::string(24, '0') + " --aad ";
  const std::string open = "portakern aes decrypt" + gcm;
  output_of(*this, "portakern aes encrypt -i plain -o cipher" + gcm + "ab && cat text tag | cmp - cipher");
  output_of(*this, "cat cipher | TMPDIR=$PWD " + open + "ab | cmp - plain");
  check_fails(*this, open + "ac -i cipher", 1, "wrong tag");
  check_fails(*this, "head -c 1000 cipher | " + open + "ab -o new", 1, "wrong tag");
  check_fails(*this, "head -c 15 cipher | " + open + "ab", 1, "cut");
  check_fails(*this, "truncate -s 65G huge && " + open + "ab -i huge", 2, "GCM allows");
  output_of(*this, open + "ab -i cipher -o cipher && cmp cipher plain");
  CHECK(names() == Names{"cipher", "huge", "plain", "tag", "text"});
}

TEST_CASE_METHOD(Folder, "aes refuses an IV that is missing, of the wrong length or of no use", "[tools]") {
  const std::string command = "portakern aes encrypt --key " + key + " --mode ";
  check_fails(*this, command + "cbc", 2, "needs --iv");
  check_fails(*this, command + "ctr --iv 00", 2, "the IV has 1 bytes");
  check_fails(*this, command + "gcm --iv ''", 2, "IV");
  check_fails(*this, command + "ecb --iv " + key, 2, "takes no --iv");
  check_fails(*this, command + "ctr --aad 00 --iv " + key, 2, "takes no --aad");
  check_fails(*this, command + "xts", 2, "double key");
}

TEST_CASE_METHOD(Folder, "aes works through pipes, with and without padding, and on its own input", "[tools]") {
  const Bytes plain = Random(2).bytes(48);
  write("data", plain);
  CHECK(bytes_of(output_of(*this, "cat data | " + encrypt)) == openssl_encrypt("ecb", from_hex(key), {}, plain, true));
  CHECK(bytes_of(output_of(*this, encrypt + " --no-pad < data")) == openssl_encrypt("ecb", from_hex(key), {}, plain));
  CHECK(output_of(*this, encrypt + " | " + decrypt).empty());

  output_of(*this, "chmod 640 data && ln -s data link && " + encrypt + " -i data -o link");
  CHECK(bytes_of(read("data")) == openssl_encrypt("ecb", from_hex(key), {}, plain, true));
  CHECK(output_of(*this, decrypt + " -i data -o data && stat -c %a data && readlink link") == "640\ndata\n");
  CHECK(bytes_of(read("data")) == plain);
  CHECK(names() == Names{"data", "link"});
}

TEST_CASE_METHOD(Folder, "a key file is hex as people save it, or raw bytes", "[tools]") {
  write("hex",
        "\xef\xbb\xbf"
        "0x000102030405060708090A0B0C0D0E0F\r\n");
  write("raw", from_hex(key));
  const Bytes expected = openssl_encrypt("ecb", from_hex(key), {}, {}, true);
  const std::string from_file = "portakern aes encrypt --mode ecb --key-file ";
  CHECK(bytes_of(output_of(*this, from_file + "hex")) == expected);
  CHECK(bytes_of(output_of(*this, from_file + "raw --raw-key")) == expected);
  check_fails(*this, from_file + "raw", 2, "--raw-key");
  check_fails(*this, from_file + "/dev/zero", 2, "too long");
  check_fails(*this, from_file + "-", 2, "both come from standard input");
}

TEST_CASE_METHOD(Folder, "an error in aes leaves no output and keeps an old one", "[tools]") {
  write("data", Bytes(40));
  write("blocks", Bytes(32));
  write("old", "precious");
  check_fails(*this, encrypt + "00 -i data -o new", 2, "the key has 17 bytes");
  check_fails(*this, encrypt + "x -i data -o new", 2, "--key: 'x' at position 33");
  check_fails(*this, "portakern aes encrypt --mode ecb", 2, "--key");
  check_fails(*this, encrypt + " --no-pad -i data -o new", 2, "ends 8 bytes into");
  check_fails(*this, decrypt + " -i data -o new", 1, "cut");
  check_fails(*this, decrypt + " -i blocks -o old", 1, "bad padding");
  check_fails(*this, encrypt + " -i missing -o old", 1, "cannot read missing");
  check_fails(*this, encrypt + " -i data -o no/such/folder", 1, "cannot write no/such/folder");
  check_fails(*this, encrypt + " -i data -o /dev/full", 1, "No space left");
  check_fails(*this, "ulimit -f 10000; head -c 11000000 /dev/zero | " + encrypt + " -o old", 1, "File too large");
  CHECK(names() == Names{"blocks", "data", "old"});
  CHECK(read("old") == "precious");
}

TEST_CASE_METHOD(Folder, "Ctrl-C leaves no output", "[tools]") {
  // Job control lets a background command get SIGINT.
  const auto result = run("set -m; mkfifo pipe; exec 3<>pipe; " + encrypt + R"( -i pipe -o new &
      for i in $(seq 1200); do ls .portakern-* && break; sleep 0.1; done
      kill -INT $!; wait $!; echo "status $?")");
  CHECK_CONTAINS(result.out, ".portakern-");
  CHECK_CONTAINS(result.out, "status 130");
  CHECK(names() == Names{"pipe"});
}

}  // namespace
}  // namespace portakern::test
