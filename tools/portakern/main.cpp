#include <memory>

#include "tools/common/command_line.hpp"
#include "tools/portakern/commands.hpp"
#include "tools/portakern/search/declare.hpp"

namespace portakern::tools {
namespace {

// Adds a subcommand whose own options `declare` adds, and which leaves its exit status in `status`.
template <class Options>
void add_command(CLI::App& app, int& status, const std::string& name, const std::string& summary,
                 const std::string& example, void (*declare)(CLI::App&, Options&), int (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(name, summary);
  command.footer("Example:\n  portakern " + name + " " + example);
  declare(command, *options);
  if constexpr (requires { options->device; }) add_device_option(command, options->device);
  command.callback([options, run, &status] { status = run(*options); });
}

void declare_hash(CLI::App& command, HashOptions& options) {
  add_algorithm_option(command, options.algorithm);
  command.add_option("--hmac-key-file", options.hmac_key_file, "HMAC, under the hex key in this file")
      ->type_name("FILE");
  auto* lines = command.add_flag("--lines", options.lines, "Print a digest for each line");
  command.add_flag("--hex", options.hex, "The lines are hex")->needs(lines);
  auto* check = command.add_flag("-c,--check", options.check, "Check the sums that the files list")->excludes(lines);
  command.add_flag("--quiet", options.quiet, "Print no line for a file that is right")->needs(check);
  command.add_flag("--status", options.status, "Let the exit status alone tell")->needs(check);
  command.add_flag("--strict", options.strict, "Fail on a line that is no checksum")->needs(check);
  command.add_flag("-w,--warn", options.warn, "Name each such line")->needs(check);
  command.add_flag("--ignore-missing", options.ignore_missing, "Pass over listed files that are not there")
      ->needs(check);
  command.add_flag("-r,--recursive", options.recursive, "Walk folders, in sorted order")->excludes(lines, check);
  command.add_flag("--tag", options.tag, "Name the hash on each line, as BSD does")->excludes(lines, check);
  command.add_flag("-b,--binary", options.binary, "Put a * before each name")->excludes(lines, check);
  command.add_flag("-z,--zero", options.zero, "End each line with a NUL, and escape no name")->excludes(lines, check);
  command.add_option("-o,--output", options.output, "Default: standard output")->type_name("FILE");
  command.add_option("FILE", options.files, "Files to read; - or none is standard input")->type_name("");
}

void declare_merkle(CLI::App& command, MerkleOptions& options) {
  auto* bitcoin = command.add_flag("--bitcoin", options.bitcoin, "Bitcoin's tree, with hashes in block-explorer order");
  command.add_flag("--rfc6962", options.rfc6962, "Certificate Transparency's tree");
  command.add_flag("--plain", options.plain, "A node is the hash of its two children, and a last odd one moves up");
  add_algorithm_option(command, options.algorithm);
  bitcoin->excludes("-a");
  command.add_option("--prove", options.prove, "Print the siblings on the way up from this leaf, the first being 0")
      ->type_name("N");
  auto* hex = command.add_flag("--hex", options.hex, "The leaves' data are hex");
  command.add_flag("--leaf-hashes", options.leaf_hashes, "The lines are the leaves' hashes")->excludes(hex);
  command.add_option("FILE", options.file, "A leaf on each line; - or none is standard input")->type_name("");
}

void declare_mine(CLI::App& command, MineOptions& options) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* text) {
    return command.add_option(name, value, text)->type_name(type);
  };
  add("--url", options.url, "URL", "stratum+tcp://HOST:PORT, stratum+ssl://HOST:PORT, or Amoveo's http://HOST:PORT")
      ->required();
  add("-a,--algorithm", options.algorithm, "ALGO", "Stratum: x11 or sha256d");
  add("--user", options.user, "NAME", "Stratum: your account or address, as the pool wants it");
  add("--password", options.password, "TEXT", "Stratum: default x");
  add("--ca-file", options.ca_file, "FILE", "Stratum: trust these certificates, in PEM, and not the system's");
  add("--timeout", options.timeout, "SECONDS", "Stratum: connect again after this long without a job; default 120");
  add("--address", options.address, "PUBKEY", "An Amoveo pool: your public key in base64, or KEY.WORKER");
  add("--shares", options.shares, "N", "Stop after this many are accepted");
}

template <class Options>
void add_cipher_options(CLI::App& command, Options& options) {
  command.add_flag("--constant-time", options.constant_time, "Look up no table, on any device");
  command.add_option("-i,--input", options.input, "Default: standard input")->type_name("FILE");
  command.add_option("-o,--output", options.output, "Default: standard output. It may be the input")->type_name("FILE");
}

void declare_keygen(CLI::App& command, KeygenOptions& options) {
  command.add_option("-o,--output", options.output, "A new file, for its owner only")->type_name("FILE")->required();
}

void declare_file_cipher(CLI::App& command, FileCipherOptions& options) {
  auto* key = command.add_option("--key-file", options.key_file, "A key from keygen")->type_name("FILE");
  command
      .add_option("--passphrase-file", options.passphrase_file,
                  "A passphrase on its first line. With neither option, one is asked for")
      ->type_name("FILE")
      ->excludes(key);
  add_cipher_options(command, options);
}

void declare_aes(CLI::App& command, AesOptions& options) {
  command.add_option("DIRECTION", options.direction)->check(CLI::IsMember({"encrypt", "decrypt"}))->required();
  command.add_option("--mode", options.mode)->check(CLI::IsMember({"ecb", "cbc", "ctr", "xts", "gcm"}))->required();
  auto* key =
      command.add_option("--key", options.key, "16, 24 or 32 bytes, for AES-128, -192 or -256; twice that for XTS")
          ->type_name("HEX");
  auto* file = command.add_option("--key-file", options.key_file, "A file with the key in hex")->type_name("FILE");
  file->excludes(key);
  command.add_flag("--raw-key", options.raw_key, "The key file holds the bytes themselves")->needs(file);
  command.add_option("--iv", options.iv, "16 bytes for CBC and CTR, best 12 for GCM. Never use one twice")
      ->type_name("HEX");
  command
      .add_flag("--iv-prefix", options.iv_prefix, "GCM: a 12-byte IV stands before the ciphertext; encrypt draws it")
      ->excludes("--iv");
  command.add_option("--tag-size", options.tag_size, "GCM: 12 to 16 bytes; default 16")->type_name("N");
  command.add_flag("--no-pad", options.no_pad, "ECB and CBC: use no PKCS#7 padding");
  command.add_option("--aad", options.aad, "GCM: data that the tag covers too")->type_name("HEX");
  command.add_option("--sector-size", options.sector_size, "XTS: default 512")->type_name("N");
  command.add_option("--first-sector", options.first_sector, "XTS: default 0")->type_name("N");
  command.add_option("--sector-step", options.sector_step, "XTS: what the tweak grows by for each sector; default 1")
      ->type_name("N");
  add_cipher_options(command, options);
}

void declare_calc(CLI::App& command, CalcOptions& options) {
  command.add_flag("--hex", options.hex, "Print the result in hex");
  command.add_option("-o,--output", options.output, "Default: standard output")->type_name("FILE");
  command
      .add_option("OP", options.operation,
                  "add sub mul, div rem (as C++), fdiv mod (as Python), shl shr, and or xor, sqrt, pow, powmod, "
                  "mulmod, invert, gcd, isprime")
      ->type_name("")
      ->required();
  auto* operands =
      command.add_option("OPERAND", options.operands, "Such as 12, 7e+21 or 0xff; @FILE; or - for standard input")
          ->type_name("");
  command.add_option("--batch", options.batch, "From powmod on: the operands of one item on each line")
      ->type_name("FILE")
      ->excludes(operands);
}

void declare_pi(CLI::App& command, PiOptions& options) {
  command.add_option("DIGITS", options.digits, "How many decimals, such as 1000000 or 1e6")->type_name("")->required();
  command.add_option("-o,--output", options.output, "Default: standard output")->type_name("FILE");
}

void declare_bench(CLI::App& command, BenchOptions& options) {
  command.add_flag("--quick", options.quick, "Use smaller sizes and fewer runs");
  command.add_flag("--json", options.json, "Print one JSON object");
  command
      .add_option(
          "--sweep", options.sweep,
          "In place of the usual rows, sweep a hash or gcm over sizes of message, or powmod over widths and counts")
      ->type_name("ALGO");
  command.add_option("ROW-PREFIX", options.prefixes, "Run only the rows whose names start so")->type_name("");
}

int run(int argc, char** argv) {
  CLI::App app("Hashing, proof-of-work search, AES and big integers on any OpenCL device.", "portakern");
  app.require_subcommand(0, 1);
  int status = done;
  add_command(app, status, "hash", "Hash files or lines, or check a list of sums", "-r photos > photos.sha256",
              declare_hash, run_hash);
  add_command(app, status, "merkle", "Print a Merkle root, or a proof", "--bitcoin --leaf-hashes txids.txt",
              declare_merkle, run_merkle);
  add_command(app, status, "search", "Search for a proof of work", "--prefix hello --nonce decimal --zero-bits 24",
              declare_search, run_search);
  add_command(app, status, "mine", "Mine on a Stratum pool, or mine Amoveo",
              "--url stratum+tcp://localhost:3333 -a x11 --user NAME", declare_mine, run_mine);
  add_command(app, status, "keygen", "Make a key for encrypt", "-o backup.key", declare_keygen, run_keygen);
  add_command(app, status, "encrypt", "Encrypt a file with a key or a passphrase",
              "--key-file backup.key -i backup.tar -o backup.tar.enc", declare_file_cipher, run_encrypt);
  add_command(app, status, "decrypt", "Decrypt what encrypt wrote",
              "--key-file backup.key -i backup.tar.enc -o backup.tar", declare_file_cipher, run_decrypt);
  add_command(app, status, "aes", "Encrypt or decrypt in one AES mode, for other tools' formats",
              "encrypt --mode gcm --key-file key.hex --iv $(cat iv.hex) -i data -o data.aes", declare_aes, run_aes);
  add_command(app, status, "calc", "Calculate with big integers", "pow 3 1000", declare_calc, run_calc);
  add_command(app, status, "pi", "Print decimals of pi", "1e6 -o pi.txt", declare_pi, run_pi);
  add_command(app, status, "bench", "Measure the device", "--quick aes int.add", declare_bench, run_bench);
  app.footer("Each command has its own --help, with an example.");

  if (const auto early_status = parse_command_line(app, argc, argv)) return *early_status;
  if (!app.get_subcommands().empty()) return status;
  std::cerr << app.help();
  return bad_usage;
}

}  // namespace
}  // namespace portakern::tools

int main(int argc, char** argv) {
  return portakern::tools::run_reporting_errors("portakern", [&] { return portakern::tools::run(argc, argv); });
}
