// Output files, through the commands that write them.

#include <fcntl.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <fmt/format.h>

#include "tests/tools/checks.hpp"
#include "tools/common/descriptor.hpp"

namespace portakern::test {
namespace {

using Names = std::vector<std::string>;

const std::string ctr_key = "000102030405060708090a0b0c0d0e0f";
const std::string ctr = " --mode ctr --iv " + ctr_key + ' ';
const std::string ctr_encrypt = "portakern aes encrypt --key " + ctr_key + ctr;
const std::string ctr_decrypt = "portakern aes decrypt --key " + ctr_key + ctr;
constexpr const char* access_acl = "system.posix_acl_access";

// The owner reads and writes, one more user does too, and the group and the others do nothing.
bool set_acl(const std::filesystem::path& path, const char* attribute) {
  constexpr auto no_one = static_cast<std::uint32_t>(ACL_UNDEFINED_ID);
  const struct {
    posix_acl_xattr_header header{POSIX_ACL_XATTR_VERSION};
    std::array<posix_acl_xattr_entry, 5> entries{{{ACL_USER_OBJ, 6, no_one},
                                                  {ACL_USER, 6, getuid()},
                                                  {ACL_GROUP_OBJ, 0, no_one},
                                                  {ACL_MASK, 6, no_one},
                                                  {ACL_OTHER, 0, no_one}}};
  } acl;
  if (setxattr(path.c_str(), attribute, &acl, sizeof acl, 0) == 0) return true;
  REQUIRE(errno == ENOTSUP);
  WARN("the temporary folder has no ACLs");
  return false;
}

std::string acl_of(const std::filesystem::path& path) {
  std::string acl(256, '\0');
  acl.resize(
      static_cast<std::size_t>(std::max<ssize_t>(getxattr(path.c_str(), access_acl, acl.data(), acl.size()), 0)));
  return acl;
}

// Starts a command that reads `pipe`, and returns when it has its device and has read more than a pipe holds. Job
// control lets a background command get SIGINT.
std::string start_on_pipe(const std::string& command) {
  return "set -m; ulimit -c 0; mkfifo pipe; " + command + " & exec 3>pipe; head -c 2000000 /dev/zero >&3; ";
}

TEST_CASE_METHOD(Folder, "an output that names a descriptor is written to that descriptor", "[tools]") {
  write("log", "old\n");
  output_of(*this, R"(set -e; portakern calc -o /dev/stdout add 1 2 >>log; portakern pi 2 -o /dev/fd/7 7>>log
                      ln -s /dev/stderr link; portakern calc -o link add 2 2 2>>log
                      exec 8>>log; portakern calc -o /proc/$$/fd/8 add 2 3 8>&-)");
  CHECK(read("log") == "old\n3\n3.14\n4\n5\n");
  CHECK(output_of(*this,
                  "exec 3>gone 4<gone; rm gone; { echo a; portakern pi 1 -o /dev/stdout; echo b; } >&3; cat <&4") ==
        "a\n3.1\nb\n");
  check_fails(*this, ctr_encrypt + "-i log -o /dev/fd/3 3>&-", 1, "Bad file descriptor");
  check_fails(*this, "portakern pi 1 -o /dev/stdin <log", 1, "Bad file descriptor");
  check_fails(*this, "portakern pi 1 >&-", 1, "Bad file descriptor");
  CHECK(read("log") == "old\n3\n3.14\n4\n5\n");
  CHECK(names() == Names{"link", "log"});
}

TEST_CASE_METHOD(Folder, "a signal that the parent ignores stays ignored", "[tools]") {
  const auto result =
      run("trap '' HUP INT; " + start_on_pipe(ctr_encrypt + "-i pipe -o new") +
          "kill -HUP $!; kill -INT $!; head -c 2000000 /dev/zero >&3; exec 3>&-; wait $! && stat -c %s new");
  CHECK(result.out == "4000000\n");
}

TEST_CASE_METHOD(Folder, "the output may not be the key's file", "[tools]") {
  write("key", ctr_key);
  write("plain", "text");
  const std::string command = "portakern aes encrypt -i plain" + ctr;
  for (const std::string rest : {"--key-file key -o key", "--key-file key >>key", "--key-file - -o ./key <key",
                                 "--key-file key -o $(ln -s key link; echo link)"}) {
    check_fails(*this, command + rest, 2, "the key would be lost");
    CHECK(read("key") == ctr_key);
  }
}

TEST_CASE_METHOD(Folder, "no command writes into what it has still to read", "[tools]") {
  for (const std::string& command :
       Names{ctr_encrypt + "-i f", ctr_encrypt + "-o /dev/stdout <f", "portakern hash --lines f", "portakern hash -c f",
             "portakern calc powmod --batch f"}) {
    write("f", "2 5 6\n");
    check_fails(*this, "ulimit -f 20000; " + command + " >>f", 2, "is both the input and");
    CHECK(read("f") == "2 5 6\n");
  }
  CHECK(output_of(*this, ctr_encrypt + "-i f 1<>f && " + ctr_decrypt + "-i f") == "2 5 6\n");
  CHECK(output_of(*this, "echo 7 >n; portakern calc add @n 1 >>n && cat n") == "7\n8\n");
  check_fails(*this, "portakern search --nonce hex --zero-bits 1 --checkpoint hits >hits", 2, "a file of its own");
}

TEST_CASE_METHOD(Folder, "a replaced file keeps its ACL, and takes none from its folder", "[tools]") {
  write("shared", "");
  write("plain", "");
  if (!set_acl(path() / "shared", access_acl)) return;
  const std::string acl = acl_of(path() / "shared");
  output_of(*this, "portakern pi 1 -o shared");
  CHECK((!acl.empty() && acl_of(path() / "shared") == acl));
  CHECK(output_of(*this, "umask 0; " + ctr_decrypt + "-i shared -o opened && stat -c %a opened") == "600\n");

  REQUIRE(set_acl(path(), "system.posix_acl_default"));
  CHECK(output_of(*this, "chmod 640 plain && portakern pi 1 -o plain && stat -c %a plain") == "640\n");
  CHECK(acl_of(path() / "plain").empty());
  CHECK(output_of(*this, ctr_decrypt + "-i plain -o new && stat -c %a new") == "600\n");
}

TEST_CASE_METHOD(Folder, "a new file of plaintext is open to no one whom the ciphertext shuts out", "[tools]") {
  write("cipher", "text");
  for (const auto& [old_mode, new_mode] : {std::pair(600, 600), {400, 600}, {640, 640}, {777, 644}}) {
    CHECK(output_of(*this, fmt::format("umask 22; chmod {0} cipher; {1} -i cipher -o {0} && stat -c %a {0}", old_mode,
                                       ctr_decrypt)) == fmt::format("{}\n", new_mode));
  }
}

TEST_CASE_METHOD(Folder, "a killed or aborted command leaves no draft", "[tools]") {
  const bool has_unnamed_files{tools::Descriptor(open(path().c_str(), O_TMPFILE | O_WRONLY, 0600))};
  const auto check_signal = [&](const std::string& setting, int signal, bool draft_has_a_name) {
    const auto result = run(start_on_pipe(setting + ctr_decrypt + "-i pipe -o new") +
                            fmt::format("ls -A; kill -{} $!; exec 3>&-; wait $!; echo status $?; rm pipe", signal));
    CAPTURE(setting, signal, result.err);
    CHECK(contains(result.out, ".portakern-") == draft_has_a_name);
    CHECK_CONTAINS(result.out, fmt::format("status {}", 128 + signal));
    CHECK(names().empty());
  };
  if (has_unnamed_files) check_signal("", SIGKILL, false);
  for (const int signal : {SIGINT, SIGABRT}) {
    check_signal("", signal, !has_unnamed_files);
    check_signal(without("unnamed_files"), signal, true);
  }
}

TEST_CASE_METHOD(Folder, "where drafts must have names, a file still appears whole or not at all", "[tools]") {
  CHECK(output_of(*this, without("unnamed_files") + "portakern calc add 1 2 -o sum && cat sum") == "3\n");
  check_fails(*this, without("unnamed_files") + "portakern calc div 1 0 -o sum", 2, "division by zero");
  CHECK(read("sum") == "3\n");
  CHECK(names() == Names{"sum"});
}

TEST_CASE_METHOD(Folder, "encrypting in place warns of a hard link that keeps the plaintext", "[tools]") {
  write("f", "text");
  CHECK(run(ctr_encrypt + "-i f -o f && " + ctr_decrypt + "-i f -o f").err.empty());
  output_with_warning(*this, "ln f other && " + ctr_encrypt + "-i f -o f", "the plaintext stays");
  // With standard error closed, the warning must not land in a file that took its number.
  CHECK(output_of(*this, "ln other g && " + ctr_encrypt + "-o g <g 2>&- && " + ctr_decrypt + "-i g") == "text");
}

}  // namespace
}  // namespace portakern::test
