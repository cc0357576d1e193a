#include <algorithm>

#include <fmt/format.h>

#include "tests/support/oracles.hpp"
#include "tests/tools/checks.hpp"
#include "tools/common/lines.hpp"

namespace portakern::test {
namespace {

std::string digest_lines(const std::vector<std::string>& messages, const KnownHash& hash = known_sha256()) {
  std::string lines;
  for (const std::string& message : messages) lines += hex_of(hash.oracle(bytes_of(message))) + '\n';
  return lines;
}

void write_odd_files(const Folder& folder) {
  for (const std::string name :
       {"plain", "two words", "back\\slash", "line\nend", "ünï", "\xff", " lead", "*star", "a/b", "a.b", "a/c/d"}) {
    folder.write("files/" + name, name);
  }
  for (const std::size_t size : {0U, 65535U, 65536U, 700'001U})
    folder.write("files/" + std::to_string(size), Random(size).bytes(size));
}

// Both programs run with these arguments, and must print the same and end the same.
void check_as_sha256sum(const Folder& folder, const std::string& arguments) {
  CAPTURE(arguments);
  const auto ours = folder.run("portakern hash " + arguments);
  const auto theirs = folder.run("sha256sum " + arguments);
  CHECK(ours.out == theirs.out);
  CHECK(ours.status == theirs.status);
  CHECK(std::ranges::count(ours.err, '\n') == std::ranges::count(theirs.err, '\n'));
}

TEST_CASE_METHOD(Folder, "hash lists and checks files as sha384sum and sha512sum do", "[tools]") {
  write_odd_files(*this);
  for (const std::string name : {"sha384", "sha512"}) {
    const std::string ours = "portakern hash -a " + name + ' ';
    const std::string theirs = name + "sum ";
    CHECK_CONTAINS(output_of(*this, "portakern hash --help"), name);
    CHECK(output_of(*this, ours + "files/[0-9p]*") == output_of(*this, theirs + "files/[0-9p]*"));
    output_of(*this, fmt::format("({0}files/[0-9]*; {0}--tag files/plain) > list", theirs));
    CHECK(output_of(*this, ours + "-c list") == output_of(*this, theirs + "-c list"));
    write("files/plain", name);
    check_fails(*this, ours + "-c --status list", 1, "");
  }
}

TEST_CASE_METHOD(Folder, "hash lists files as sha256sum does", "[tools]") {
  write_odd_files(*this);
  write("files/carriage\rreturn", "");
  check_as_sha256sum(*this, "files/* missing - - < files/700001");
  CHECK(output_of(*this, "ln -s .. files/loop; mkfifo files/pipe; portakern hash -r files") ==
        output_of(*this, "find files -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum"));
  CHECK(output_of(*this, "printf abc | portakern hash -a cubehash16/32-512") ==
        hex_of(plain_cubehash(bytes_of("abc"))) + "  -\n");
  check_as_sha256sum(*this, "$(touch '[a,b]' '[]' ++) '[a,b]' '[]' ++");
  for (const std::string options : {"--tag", "-b", "-z", "--tag -b -z", "--binary --zero"})
    check_as_sha256sum(*this, options + " files/[!ap]* - < files/0");
  CHECK(output_of(*this, "portakern hash -r files --device " + device().info().spec) ==
        output_of(*this, "portakern hash -r files"));
  check_fails(*this, "portakern hash -c --tag files/0", 2, "excludes");
  check_fails(*this, "portakern hash files", 1, "cannot read files: Is a directory; -r hashes");
  check_fails(*this, "portakern hash -a cubehash512", 2, "cubehash16+16/32+32-512");
  check_fails(*this, "portakern hash -r files >/dev/full", 1, "No space left");
}

TEST_CASE_METHOD(Folder, "hash checks lists as sha256sum does, also those saved on Windows", "[tools]") {
  write_odd_files(*this);
  // Versions of sha256sum differ in how a check shows this name.
  CHECK(output_of(*this, "sha256sum files/back* | portakern hash -c; rm files/back*") == "files/back\\slash: OK\n");
  output_of(*this,
            "portakern hash -r files > ours; find files -type f -print0 | xargs -0 sha256sum --tag > tagged; sha256sum "
            "-b files/plain > binary");
  check_as_sha256sum(*this, "-c ours tagged - < binary");
  CHECK(output_of(
            *this,
            R"((printf '\xef\xbb\xbf'; sed -E 's/^[0-9a-f]+/\U&/; s/$/\r/' ours) | head -c -1 | portakern hash -c)") ==
        output_of(*this, "sha256sum -c ours"));

  output_of(*this,
            "(cat binary; echo; echo '# a comment'; echo nonsense) > sloppy; echo changed > files/65536; rm files/a.b; "
            ": > empty");
  for (const std::string arguments : {"ours", "--quiet ours", "--status ours", "--ignore-missing ours", "sloppy",
                                      "-w --strict sloppy", "empty", "missing"}) {
    check_as_sha256sum(*this, "-c " + arguments);
  }
}

TEST_CASE_METHOD(Folder, "hash and b3sum read each other's lists", "[tools]") {
  write_odd_files(*this);
  write("files/large", Random(1).bytes((5 << 20) + 1));
  const std::string ours = "portakern hash -a blake3 ";
  const std::string files = " -- files/[!a]*";
  const std::string list =
      output_of(*this, "rm files/$'\\xff'; b3sum" + files + " | tee theirs");  // It takes UTF-8 alone.
  CHECK(output_of(*this, ours + files + " | tee ours") == list);
  CHECK(output_of(*this, "b3sum -c --quiet ours && " + ours + "-c --quiet --strict theirs").empty());
  for (const std::string reading : {"cat files/large | ({})", "(head -c 7 >/dev/null; {}) <files/large"})
    CHECK(output_of(*this, fmt::format(fmt::runtime(reading), ours)) ==
          output_of(*this, fmt::format(fmt::runtime(reading), "b3sum")));
  CHECK(output_of(*this, "portakern hash -a blake3-800 files/large") == output_of(*this, "b3sum -l 100 files/large"));
  CHECK(output_of(*this, ours + "--tag files/large | portakern hash -c") == "files/large: OK\n");
  CHECK(output_of(*this, "echo abc | " + ours + "--lines") == output_of(*this, "printf abc | b3sum --no-names"));
  check_fails(*this, "portakern hash -a blake3-8000000 files/0", 2, "limit is 262144");
}

TEST_CASE_METHOD(Folder, "hash opens no device for what the host hashes", "[tools]") {
  write("small", "abc");
  write("large", Random(1).bytes(100'000));
  const std::string hash = "PORTAKERN_DEVICE=abacus portakern hash ";
  CHECK(output_of(*this, hash + "small large | " + hash + "-c") == "small: OK\nlarge: OK\n");
  CHECK(output_of(*this, hash + "--device abacus large") == output_of(*this, "sha256sum large"));
  check_fails(*this, hash + "--device abacus small", 3, "abacus");
}

TEST_CASE_METHOD(Folder, "a line's tag picks its hash, and a list of another hash gets a hint", "[tools]") {
  write("a (1)", "text");
  write("b", Random(1).bytes(70'000));
  output_of(*this, R"(for hash in sha256 sha512 sha3-256; do openssl dgst -$hash a* b; done > list
                      (sha512sum --tag a*; sha256sum a*; portakern hash --tag -a cubehash16/32-256 a*) >> list)");
  CHECK(output_of(*this, "portakern hash -c --strict list | grep -c OK") == "9\n");
  CHECK(output_of(*this, "echo >> b; portakern hash -c list | grep -c 'b: FAILED' || true") == "3\n");
  check_fails(*this, "sha512sum b | portakern hash -c", 1,
              "128 hex digits, and one of sha256 has 64; -a names the hash");
  check_fails(*this, "md5sum --tag b | portakern hash -c -w", 1,
              "line 1: improperly formatted sha256 checksum line: 'md5' is no");
}

TEST_CASE_METHOD(Folder, "hash makes and checks HMACs as OpenSSL does", "[tools]") {
  write("a", "text");
  write("b", Random(1).bytes(70'000));
  write("key",
        "\xef\xbb\xbf"
        "00FF 61\r\n");
  const std::string ours = "portakern hash --hmac-key-file key ";
  const std::string theirs = "openssl dgst -mac hmac -macopt hexkey:00ff61 -";
  for (const char* name : {"sha256", "sha384", "sha512", "sha3-256", "sha3-512"}) {
    CHECK(output_of(*this, fmt::format("{}-b -a {} a b", ours, name)) == output_of(*this, theirs + name + " -r a b"));
    CHECK(output_of(*this, fmt::format("({0}{1} a; {2}--tag -a {1} b) | {2}-c", theirs, name, ours)) ==
          "a: OK\nb: OK\n");
  }
  CHECK(output_of(*this, ours + "--lines a") == digest_lines({"text"}, known_hmac(from_hex("00ff61"))));
  check_fails(*this, "sha256sum --tag a | " + ours + "-c", 1, "SHA256 is no HMAC");
  check_fails(*this, ours + "--tag a | portakern hash -c", 1, "HMAC-SHA256 needs --hmac-key-file");
  check_fails(*this, ours + "-a sha256d a", 2, "sha256d has no HMAC");
  check_fails(*this, ours + "a -o key", 2, "the key would be lost");
  check_fails(*this, "portakern hash --hmac-key-file a b", 2, "a (a key in hex): 't' at position 1");
  check_fails(*this, "portakern hash --hmac-key-file /dev/null a", 2, "holds no key");
  check_fails(*this, "cat key | portakern hash --hmac-key-file /dev/stdin", 2, "cannot both come from standard input");
}

TEST_CASE_METHOD(Folder, "hash -o writes a whole list or none, and leaves that file out", "[tools]") {
  write("a", "text");
  const std::string list = output_of(*this, "sha256sum ./a");
  for (const std::string& before : {std::string(), std::string(), without("unnamed_files")})
    CHECK(output_of(*this, before + "portakern hash -r . -o SUMS && cat SUMS") == list);
  CHECK(output_with_warning(*this, "portakern hash ./* -o SUMS && cat SUMS", "SUMS is the output") == list);
  check_fails(*this, "portakern hash missing a -o SUMS", 1, "SUMS would not be whole, and is not written");
  CHECK(read("SUMS") == list);
  check_fails(*this, "portakern hash --lines a -o a && portakern hash -c SUMS -o results", 1, "did NOT match");
  CHECK(read("a") == digest_lines({"text"}));
  CHECK(read("results") == "./a: FAILED\n");
  check_fails(*this, "seq 9999 | portakern hash --lines - a -o /dev/full", 1, "No space left");
}

TEST_CASE_METHOD(Folder, "hash takes lines as people save them, of any length", "[tools]") {
  write("clean", "ab\n\ncd\n");
  write("windows",
        "\xef\xbb\xbf"
        "ab\r\n\r\ncd");
  write("empty", "");
  const std::string digests = digest_lines({"ab", "", "cd"});
  CHECK(output_of(*this, "portakern hash --lines clean empty windows - < clean") == digests + digests + digests);
  CHECK(output_of(*this, R"(printf ' 0X6162\t\r\n\n63C4' | portakern hash --lines --hex -a sha256d)") ==
        digest_lines({"ab", "", "c\xc4"}, known_sha256d()));

  // The first line's CRLF lies across two of the reader's parts.
  const std::vector<std::string> lines{std::string(tools::LineReader::longest_part - 1, 'a'), "b",
                                       std::string(1'200'000, 'c'), "d"};
  write("long", lines[0] + "\r\nb\r\n" + lines[2] + "\r\nd");
  CHECK(output_of(*this, "portakern hash --lines long") == digest_lines(lines));
  write("long", "62\n" + std::string(1'200'000, '4'));
  CHECK(output_of(*this, "portakern hash --lines --hex long") == digest_lines({"b", std::string(600'000, 'D')}));
  CHECK(output_of(*this, "seq 540000 | portakern hash --lines | sed -n '131072,131073p;300000p;400000p;540000,$p'") ==
        digest_lines({"131072", "131073", "300000", "400000", "540000"}));
}

TEST_CASE_METHOD(Folder, "hash names the file, the line and the cause of an error", "[tools]") {
  const std::string hash = "portakern hash --lines --hex ";
  write("bad", "61\n  00zz\n");
  const auto bad = run(hash + "bad");
  CHECK((bad.status == 2 && bad.out == digest_lines({"a"})));
  CHECK_CONTAINS(bad.err, "bad, line 2: 'z' at position 5");
  check_fails(*this, "echo abc | " + hash, 2, "standard input, line 1: the count of hex digits, 3, is odd");
  check_fails(*this, R"(printf 'ab\rcd' | )" + hash, 2, "a CR alone ends no line");
  check_fails(*this, "echo ab cd | " + hash, 2, "' ' at position 3");
  check_fails(*this, R"(printf 'ab\tcd' | )" + hash, 2, "a tab at position 3");
  check_fails(*this, R"(printf '\xff\xfe0\0' | )" + hash, 2, "UTF-16");

  write("good", "61");
  const auto result = run(hash + "missing . good");
  CHECK((result.status == 1 && result.out == digest_lines({"a"})));
  CHECK_CONTAINS(result.err, "cannot read missing: No such file");
  CHECK_CONTAINS(result.err, "cannot read .: Is a directory");
}

TEST_CASE_METHOD(Folder, "hash leaves its own output out of a list", "[tools]") {
  write("a", "text");
  CHECK(output_of(*this, "portakern hash -r . >SUMS && portakern hash -c SUMS") == "./a: OK\n");
  CHECK(output_with_warning(*this, "portakern hash * >SUMS && portakern hash -c SUMS", "SUMS is the output") ==
        "a: OK\n");
  output_of(*this, "portakern hash a >>a");
  CHECK(read("a") == "text" + hex_of(openssl_sha256(bytes_of("text"))) + "  a\n");
}

TEST_CASE_METHOD(Folder, "hash -r names a link that leads nowhere, and goes on", "[tools]") {
  write("a", "");
  const std::string list = output_of(*this, "sha256sum ./a");
  CHECK(output_with_warning(*this, "ln -s gone dangling; portakern hash -r .", "./dangling leads to no file") == list);
  CHECK(output_with_warning(*this, "ln -s loop loop; portakern hash -r .", "./loop leads to no file") == list);
}

TEST_CASE_METHOD(Folder, "lines that end in a CR alone are one line, with a warning", "[tools]") {
  write("old", "ada\rgrace\r");
  const std::string warning = "old, line 1: a CR alone ends no line";
  CHECK(output_with_warning(*this, "portakern hash --lines old", warning) == digest_lines({"ada\rgrace"}));
  CHECK(output_with_warning(*this, "portakern merkle --rfc6962 old", warning) ==
        hex_of(plain_merkle_leaf(MerkleScheme::rfc6962, bytes_of("ada\rgrace"))) + '\n');
  CHECK(run(R"(printf 'ada\r\ngrace\r\n' | portakern hash --lines)").err.empty());
}

TEST_CASE_METHOD(Folder, "a blank last line is hashed, with a warning", "[tools]") {
  CHECK(output_with_warning(*this, R"(printf 'ada\n\n' | portakern hash --lines)", "line 2: the last line is blank") ==
        digest_lines({"ada", ""}));
}

}  // namespace
}  // namespace portakern::test
