#pragma once

// Each command's options, as typed, and its entry point, which returns the exit status. The commands do not see the
// parser.

#include <optional>
#include <string>
#include <vector>

namespace portakern::tools {

struct HashOptions {
  std::string device;
  std::string algorithm = "sha256";
  std::optional<std::string> hmac_key_file;
  bool tag = false;
  bool binary = false;
  bool zero = false;
  bool recursive = false;
  bool lines = false;
  bool hex = false;
  bool check = false;
  bool quiet = false;
  bool status = false;
  bool strict = false;
  bool warn = false;
  bool ignore_missing = false;
  std::string output = "-";
  std::vector<std::string> files{"-"};
};
int run_hash(const HashOptions& options);

struct MerkleOptions {
  std::string device;
  bool bitcoin = false;
  bool rfc6962 = false;
  bool plain = false;
  std::string algorithm = "sha256";
  std::optional<std::string> prove;
  bool hex = false;
  bool leaf_hashes = false;
  std::string file = "-";
};
int run_merkle(const MerkleOptions& options);

struct SearchOptions {
  std::string device;
  std::string algorithm = "sha256";
  std::string prefix;
  std::optional<std::string> prefix_hex;
  std::string suffix;
  std::optional<std::string> suffix_hex;
  std::optional<std::string> nonce;
  std::optional<std::string> zero_bits;
  std::optional<std::string> target;
  std::optional<std::string> equals;
  std::optional<std::string> amoveo;
  std::optional<std::string> bitcoin;
  std::optional<std::string> dash;
  std::string from = "0";
  std::optional<std::string> count;
  std::optional<std::string> checkpoint;
  bool all = false;
  bool json = false;
};
int run_search(const SearchOptions& options);

struct MineOptions {
  std::string device;
  std::string url;
  std::optional<std::string> algorithm;
  std::optional<std::string> user;
  std::optional<std::string> password;
  std::optional<std::string> ca_file;
  std::optional<std::string> timeout;
  std::optional<std::string> address;
  std::optional<std::string> shares;
};
int run_mine(const MineOptions& options);

struct KeygenOptions {
  std::string output;
};
int run_keygen(const KeygenOptions& options);

struct FileCipherOptions {
  std::string device;
  std::optional<std::string> key_file;
  std::optional<std::string> passphrase_file;
  bool constant_time = false;
  std::string input = "-";
  std::string output = "-";
};
int run_encrypt(const FileCipherOptions& options);
int run_decrypt(const FileCipherOptions& options);

struct AesOptions {
  std::string device;
  std::string direction;
  std::string mode;
  std::optional<std::string> key;
  std::optional<std::string> key_file;
  bool raw_key = false;
  std::optional<std::string> iv;
  bool iv_prefix = false;
  std::optional<std::string> aad;
  std::optional<std::string> tag_size;
  std::optional<std::string> sector_size;
  std::optional<std::string> first_sector;
  std::optional<std::string> sector_step;
  bool constant_time = false;
  bool no_pad = false;
  std::string input = "-";
  std::string output = "-";
};
int run_aes(const AesOptions& options);

struct CalcOptions {
  std::string device;
  bool hex = false;
  std::string output = "-";
  std::string operation;
  std::vector<std::string> operands;
  std::optional<std::string> batch;
};
int run_calc(const CalcOptions& options);
int run_calc_batch(const CalcOptions& options);

struct PiOptions {
  std::string device;
  std::string digits;
  std::string output = "-";
};
int run_pi(const PiOptions& options);

struct BenchOptions {
  std::string device;
  bool quick = false;
  bool json = false;
  std::optional<std::string> sweep;
  std::vector<std::string> prefixes;
};
int run_bench(const BenchOptions& options);

}  // namespace portakern::tools
