#pragma once

// What a pool's lines mean. Text in these is the pool's own, and not safe to print.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace portakern::tools::stratum {

using Bytes = std::vector<std::uint8_t>;

/// mining.notify. The header's fields are as the header stores them.
struct Job {
  std::string id;
  Bytes previous_hash;
  Bytes coinbase_start;
  Bytes coinbase_end;
  std::vector<Bytes> branch;
  Bytes version;
  Bytes bits;
  Bytes time;
  bool voids_older_jobs = false;
};

/// mining.set_difficulty.
struct Difficulty {
  double value = 1;  ///< Finite, and above 0.
};

/// mining.set_extranonce, and the answer to mining.subscribe.
struct ExtraNonce {
  static constexpr std::size_t max_own_size = 32;

  Bytes pools_part;
  std::size_t own_size = 0;
};

/// client.reconnect.
struct Redirect {
  static constexpr std::chrono::seconds max_wait{300};

  std::string host;  ///< Empty for the same.
  std::optional<std::uint16_t> port;
  std::chrono::seconds wait{};
};

/// client.show_message.
struct Notice {
  std::string text;
};

/// Any other method, if the pool wants an answer.
struct Question {
  std::string id;  ///< As JSON.
  std::string method;
};

struct Answer {
  std::uint64_t id = 0;
  bool is_yes = false;
  bool says_stale = false;
  bool says_logged_out = false;
  std::string reason;
  std::optional<ExtraNonce> extra_nonce;
};

/// A blank line, an unknown notification, or an answer with an id that the miner never gives.
struct Ignored {};

using Message = std::variant<Ignored, Job, Difficulty, ExtraNonce, Redirect, Notice, Question, Answer>;

/// Depends on the line alone. Nonsense is a ServerError, which quotes none of it.
Message parse_line(std::string_view line);

}  // namespace portakern::tools::stratum
