// keygen, encrypt and decrypt.

#include <fmt/format.h>

#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr std::size_t mebibyte = 1 << 20;
constexpr std::size_t first_segment = mebibyte - 40 - 16;
const std::string encrypt = "portakern encrypt --key-file key";
const std::string decrypt = "portakern decrypt --key-file key";

struct Keyed : Folder {
  Keyed() { write("key", hex_of(Random(1).bytes(32)) + '\n'); }
};

std::string stored_with_passphrase() {
  return "'" + fs::absolute("tests/releases/0.2/files/with-passphrase.enc").string() + "'";
}

TEST_CASE_METHOD(Folder, "keygen writes a new key for its owner only, and replaces no file", "[tools]") {
  CHECK(output_of(*this, "umask 0; portakern keygen -o a && portakern keygen -o b && stat -c %a a") == "600\n");
  const std::string key = read("a");
  CHECK((key == hex_of(from_hex(key.substr(0, 64))) + '\n' && key != read("b")));
  check_fails(*this, "portakern keygen -o a", 2, "is not replaced");
  check_fails(*this, "ln -s a link && portakern keygen -o link", 2, "is not replaced");
  check_fails(*this, "portakern keygen", 2, "--output");
  check_fails(*this, "portakern keygen -o none/a", 1, "cannot write none/a");
  output_of(*this, without("unnamed_files") + "portakern keygen -o c");
  CHECK((read("a") == key && read("c").size() == 65 && names() == Names{"a", "b", "c", "link"}));
}

TEST_CASE_METHOD(Keyed, "files go both ways between Tink and encrypt, around each segment's edge", "[tools]") {
  if (run("python3 -c 'import tink'").status != 0) {
    WARN("skipped: python3 has no tink, which tools/test installs");
    return;
  }
  const std::string tink = "python3 -B '" + fs::absolute("tests/tools/tink_stream.py").string() + "' ";
  for (const std::size_t edge : {std::size_t{1}, first_segment, first_segment + mebibyte - 16}) {
    for (const std::size_t size : {edge - 1, edge, edge + 1})
      write(fmt::format("plain-{}", size), Random(size).bytes(size));
  }
  output_of(*this, fmt::format(R"(set -e; all=$(echo plain-*)
    for f in $all; do {1} -i $f -o ours-$f; done
    {0} decrypt key key ours-*; {0} encrypt key key $all
    for f in $all; do cmp ours-$f.tink $f; {2} -i $f.tink | cmp - $f; done)",
                               tink, encrypt, decrypt));

  write("words", "zw\xc3\xb6lf Boxk\xc3\xa4mpfer\n");
  output_of(*this, fmt::format(R"(set -e; {0} encrypt passphrase words plain-2
    portakern decrypt --passphrase-file words -i plain-2.tink | cmp - plain-2
    portakern encrypt --passphrase-file words -i plain-2 -o ours; {0} decrypt passphrase words ours; cmp ours.tink plain-2)",
                               tink));
}

TEST_CASE_METHOD(Keyed, "encrypt works through pipes, in place and with little memory, and never twice alike",
                 "[tools]") {
  write("plain", Random(2).bytes((33 << 20) + 5));
  output_of(*this, "export PORTAKERN_MEMORY_LIMIT=8M; set -o pipefail; cat plain | " + encrypt + " --constant-time | " +
                       decrypt + " | cmp - plain");
  write("note", "a secret");
  CHECK(output_of(*this, encrypt + " -i note") != output_of(*this, encrypt + " -i note"));
  CHECK(output_of(*this, fmt::format("umask 0; {} -i note -o note && {} -i note -o new && stat -c '%a %s' new", encrypt,
                                     decrypt)) == "600 8\n");
  CHECK((read("note").size() == 32 + 40 + 8 + 16 && read("new") == "a secret"));
  check_fails(*this, encrypt + " -i plain -o /dev/full", 1, "cannot write /dev/full");
  check_fails(*this, encrypt + " -i note >> note", 2, "both the input");
  check_fails(*this, encrypt + " -i note -o key", 2, "the key would be lost");
}

TEST_CASE_METHOD(Keyed, "a changed, cut, extended or reordered file gives exit status 1 and no output file",
                 "[tools]") {
  const Bytes plain = Random(3).bytes(3 * mebibyte);
  write("plain", plain);
  const std::string file = output_of(*this, encrypt + " -i plain");
  const auto changed = [&](std::size_t at) {
    std::string copy = file;
    copy[at] ^= 1;
    return copy;
  };
  const auto segment = [&](std::size_t i) { return file.substr(32 + i * mebibyte, mebibyte); };
  const std::string header = file.substr(0, 32);
  for (const std::string& bad :
       {changed(11), changed(20), changed(32), changed(40), changed(70), changed(2 * mebibyte),
        changed(file.size() - 1), file.substr(0, 5), header, file.substr(0, 80), header + segment(0) + segment(1),
        file.substr(0, file.size() - 1), file + '\n', header + segment(0) + segment(2) + segment(1) + segment(3)}) {
    write("bad", bad);
    check_fails(*this, decrypt + " -i bad -o new", 1, "bad");
  }
  write("good", file);
  check_fails(*this, "portakern keygen -o other && portakern decrypt --key-file other -i good -o plain", 1,
              "key is wrong");
  CHECK((bytes_of(read("plain")) == plain && names() == Names{"bad", "good", "key", "other", "plain"}));

  write("bad", changed(2 * mebibyte));
  const auto piped = run("cat bad | " + decrypt);
  CHECK((piped.status == 1 && piped.out.size() <= first_segment && read("plain").starts_with(piped.out)));
}

TEST_CASE_METHOD(Keyed, "another format, a later version or too high a cost gives exit status 2, with no device",
                 "[tools]") {
  const auto refuses = [&](const std::string& content, const std::string& message, int status = 2) {
    write("file", content + std::string(content.empty() ? 0 : 100, 'x'));
    check_fails(*this, "portakern decrypt --passphrase-file key --device none -i file -o new", status, message);
  };
  const std::string magic("portakern\0", 10);
  refuses("", "is empty");
  refuses("some text", "not in the format");
  refuses("Salted__", "openssl enc -d");
  refuses(magic + "\x02", "version 2");
  refuses(magic + "\x01\x02\x15\x08\x01", "N = 2^21, r = 8, p = 1");
  refuses(magic + "\x01\x02\x14\x08\x03", "the limit is");
  refuses(magic + "\x01\x02\xff\xff\xff", "the limit is");
  refuses(magic + "\x01\x02\x10\x01\x01", "damaged", 1);
  refuses(magic + "\x01\x01", "give --key-file", 1);
  check_fails(*this, "portakern decrypt -i file", 2, "give --key-file");
  check_fails(*this, "portakern aes decrypt --mode ctr --key-file key --iv " + std::string(32, '0') + " -i file", 2,
              "portakern decrypt");
  CHECK(names() == Names{"file", "key"});
}

TEST_CASE_METHOD(Keyed, "a key or a passphrase is read as people save it, or the cause is named", "[tools]") {
  const std::string open = "portakern decrypt -i " + stored_with_passphrase() + " --passphrase-file words";
  for (const char* text : {"an old passphrase",
                           "\xef\xbb\xbf"
                           "an old passphrase\r\nsecond line\r\n"}) {
    write("words", text);
    CHECK(output_of(*this, open) == "Kept with a passphrase.\n");
  }
  const auto refuses = [&](const std::string& text, int status, const std::string& message) {
    write("words", text);
    check_fails(*this, open, status, message);
  };
  refuses("an old passphrase \r\n", 1, "ends with a blank");
  refuses("an old\xc2\xa0passphrase", 1, "not ASCII");
  refuses("\nan old passphrase", 2, "first line of words is empty");
  refuses(
      "\xff\xfe"
      "a",
      2, "UTF-16");
  refuses(std::string("a\0n\0", 4), 2, "control character");
  refuses(std::string(1001, 'a'), 2, "too long");
  check_fails(*this, decrypt + " -i " + stored_with_passphrase(), 1, "give --passphrase-file");

  output_of(*this, "echo text | " + encrypt + " -o file");
  write("key", "\xef\xbb\xbf 0x" + hex_of(Random(1).bytes(32)) + "\r\n\r\n");
  CHECK(output_of(*this, decrypt + " -i file") == "text\n");
  write("key", hex_of(Bytes(16)));
  check_fails(*this, encrypt, 2, "portakern keygen");
  check_fails(*this, "portakern encrypt --key-file -", 2, "both come from standard input");
  check_fails(*this, encrypt + " --passphrase-file words", 2, "excludes");
}

TEST_CASE_METHOD(Folder, "with neither option, the passphrase is asked for on the terminal", "[tools]") {
  const std::string type = "timeout 300 python3 -B '" + fs::absolute("tests/tools/type_passphrase.py").string() + "' ";
  output_of(*this, type + "'echo text | portakern encrypt -o file' 'two words' 'two words'");
  CHECK(output_of(*this, "echo two words | portakern decrypt --passphrase-file - -i file") == "text\n");
  output_of(*this, type + "'portakern decrypt -i file -o plain' 'two words'");
  CHECK(read("plain") == "text\n");
  CHECK(run(type + "'portakern encrypt -i plain -o new' one other").status == 2);
  check_fails(*this, "setsid --wait portakern encrypt -i plain -o new", 2, "no terminal");
  CHECK(names() == Names{"file", "plain"});
}

}  // namespace
}  // namespace portakern::test
