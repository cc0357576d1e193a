#include <fmt/format.h>

#include "tests/support/aes.hpp"

#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

const std::string key = "000102030405060708090a0b0c0d0e0f";
const std::string ecb_encrypt = "portakern aes encrypt --mode ecb --key " + key;
const std::string ecb_decrypt = "portakern aes decrypt --mode ecb --key " + key;
using Names = std::vector<std::string>;

TEST_CASE_METHOD(Folder, "a file of 218,103,808 bytes equals that of openssl enc", "[tools]") {
  write("plain", Random(1).bytes(218'103'808));
  output_of(*this,
            ecb_encrypt + " -i plain -o cipher && openssl enc -aes-128-ecb -K " + key + " -in plain | cmp - cipher");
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

TEST_CASE_METHOD(Folder, "aes counts XTS's tweaks in steps, as LUKS2 does", "[tools]") {
  const Bytes plain = Random(6).bytes(3 * 4096 + 100);
  write("plain", plain);
  const std::string double_key = key + std::string(32, 'e');
  const std::string command = "portakern aes encrypt -i plain --mode xts --sector-size 4096 --key " + double_key;
  CHECK(bytes_of(output_of(*this, command + " --first-sector 16 --sector-step 8")) ==
        openssl_encrypt_xts(from_hex(double_key), {4096, 16, 8}, plain));
  check_fails(*this, command + " --sector-step 0", 2, "step is 0");
  check_fails(*this, command + " --sector-step 7e18 -o new", 2, "2^64 - 1");
  check_fails(*this, ecb_encrypt + " --sector-step 8", 2, "takes no");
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

TEST_CASE_METHOD(Folder, "aes draws GCM's IV and puts it first, and cuts the tag, on request", "[tools]") {
  const Bytes plain = Random(7).bytes(100);
  write("plain", plain);
  const std::string options = " --mode gcm --iv-prefix --tag-size 13 --key " + key;
  const std::string file = output_of(*this, "portakern aes encrypt -i plain" + options);
  const Bytes iv = bytes_of(file.substr(0, 12));
  const Sealed expected = openssl_encrypt_gcm(from_hex(key), iv, {}, plain, 13);
  CHECK(hex_of(bytes_of(file)) == hex_of(iv) + hex_of(expected.text) + hex_of(expected.tag));
  CHECK(output_of(*this, "portakern aes encrypt -i plain" + options).substr(0, 12) != file.substr(0, 12));
  write("file", file);
  const std::string open = "portakern aes decrypt" + options;
  output_of(*this, open + " -i file | cmp - plain && cat file | " + open + " | cmp - plain");
  check_fails(*this, "head -c 11 file | " + open, 1, "within its 12-byte IV");
  check_fails(*this, "head -c 24 file | " + open, 1, "its tag alone has 13");
  check_fails(*this, open + " --iv 00", 2, "excludes");
  check_fails(*this, "portakern aes encrypt --mode gcm --iv 00 --tag-size 11 --key " + key, 2, "12 to 16");
  check_fails(*this, "portakern aes encrypt --mode ctr --iv-prefix --key " + key, 2, "takes no --iv-prefix");
  check_fails(*this, ecb_encrypt + " --tag-size 16", 2, "takes no --tag-size");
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
  CHECK(bytes_of(output_of(*this, "cat data | " + ecb_encrypt)) ==
        openssl_encrypt("ecb", from_hex(key), {}, plain, true));
  CHECK(bytes_of(output_of(*this, ecb_encrypt + " --no-pad < data")) ==
        openssl_encrypt("ecb", from_hex(key), {}, plain));
  CHECK(output_of(*this, ecb_encrypt + " | " + ecb_decrypt).empty());

  output_of(*this, "chmod 640 data && ln -s data link && " + ecb_encrypt + " -i data -o link");
  CHECK(bytes_of(read("data")) == openssl_encrypt("ecb", from_hex(key), {}, plain, true));
  CHECK(output_of(*this, ecb_decrypt + " -i data -o data && stat -c %a data && readlink link") == "640\ndata\n");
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
  check_fails(*this, ecb_encrypt + "00 -i data -o new", 2, "the key has 17 bytes");
  check_fails(*this, ecb_encrypt + "x -i data -o new", 2, "--key: 'x' at position 33");
  check_fails(*this, "portakern aes encrypt --mode ecb", 2, "--key");
  check_fails(*this, ecb_encrypt + " --no-pad -i data -o new", 2, "ends 8 bytes into");
  check_fails(*this, ecb_decrypt + " -i data -o new", 1, "cut");
  check_fails(*this, ecb_decrypt + " -i blocks -o old", 1, "bad padding");
  check_fails(*this, ecb_encrypt + " -i missing -o old", 1, "cannot read missing");
  check_fails(*this, ecb_encrypt + " -i data -o no/such/folder", 1, "cannot write no/such/folder");
  check_fails(*this, ecb_encrypt + " -i data -o /dev/full", 1, "No space left");
  check_fails(*this, "ulimit -f 10000; head -c 11000000 /dev/zero | " + ecb_encrypt + " -o old", 1, "File too large");
  CHECK(names() == Names{"blocks", "data", "old"});
  CHECK(read("old") == "precious");
}

TEST_CASE_METHOD(Folder, "a key may be wrapped or spaced as tools print it, and base64 is named", "[tools]") {
  const std::string long_key = key + "101112131415161718191a1b1c1d1e1f";
  const Bytes expected = openssl_encrypt("ecb", from_hex(long_key), {}, {}, true);
  const std::string command = "portakern aes encrypt --mode ecb ";
  write("wrapped", long_key.substr(0, 60) + "\r\n" + long_key.substr(60) + "\r\n");
  write("raw", from_hex(long_key));
  for (const char* option :
       {"--key-file wrapped", "--key \"$(od -An -v -tx1 raw)\"", "--key $(echo $(od -An -v -tx1 raw) | tr ' ' :)"}) {
    CHECK(bytes_of(output_of(*this, command + option)) == expected);
  }
  check_fails(*this, "base64 raw >text; " + command + "--key-file text", 2, "looks like base64");
  check_fails(*this, command + "--key $(head -c 24 raw | base64)", 2, "looks like base64");
  check_fails(*this, command + "--key '0 " + long_key.substr(1) + "'", 2, "' ' at position 2");
  check_fails(*this, "echo " + key + " | " + command + "--key-file /dev/stdin", 2, "both come from standard input");
}

TEST_CASE_METHOD(Folder, "aes decrypt refuses a file that OpenSSL made from a password", "[tools]") {
  write("plain", Bytes(100));
  output_of(*this, "openssl enc -aes-128-ctr -pbkdf2 -k word -in plain -out salted && base64 salted >text");
  const std::string options = " --key " + key + " --iv " + key + " --mode ";
  check_fails(*this, "portakern aes decrypt -i salted" + options + "ctr", 2, "OpenSSL made salted from a password");
  check_fails(*this, "cat text | portakern aes decrypt" + options + "gcm", 2, "from a password");
  output_of(*this, "portakern aes encrypt -i salted" + options + "ctr | portakern aes decrypt" + options +
                       "ctr | cmp - salted");
}

TEST_CASE_METHOD(Folder, "aes decrypt asks for the IV that encrypted the file", "[tools]") {
  for (const char* mode : {"cbc", "ctr", "gcm"}) {
    check_fails(*this, fmt::format("portakern aes decrypt --key {} --mode {}", key, mode), 2,
                "the one that encrypted the file");
  }
}

TEST_CASE_METHOD(Folder, "GCM writes no plaintext of a file that changes after its tag was checked", "[tools]") {
  const Bytes plain((32 << 20) + (2 << 20), 'a');
  const Sealed sealed = openssl_encrypt_gcm(from_hex(key), Bytes(12), {}, plain);
  write("text", sealed.text);
  write("tag", sealed.tag);
  // The first byte of output shows that the second pass has begun, and the full pipe holds it in its first piece.
  const auto result =
      run("cat tag >>text; portakern aes decrypt --mode gcm --key " + key + " --iv " + std::string(24, '0') +
          " -i text | { dd bs=1 count=1; printf changed | dd of=text bs=1M seek=33 conv=notrunc; cat; } >out");
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.err, "has changed since its tag was checked");
  const std::string out = read("out");
  CHECK(!out.empty());
  CHECK(out.find_first_not_of('a') == std::string::npos);
}

}  // namespace
}  // namespace portakern::test
