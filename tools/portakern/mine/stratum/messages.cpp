#include "tools/portakern/mine/stratum/messages.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tools/common/text.hpp"
#include "tools/portakern/mine/server_error.hpp"

// A value of unknown shape is never copied or dumped here: both recurse, and a line may nest as deep as it is long.

namespace portakern::tools::stratum {
namespace {

using nlohmann::json;

enum ErrorCode { stale_job = 21, unauthorized = 24, not_subscribed = 25 };

const json nothing;

const json& item(const json& list, std::size_t index) {
  return list.is_array() && index < list.size() ? list[index] : nothing;
}

const json& field(const json& object, const char* key) { return object.contains(key) ? object[key] : nothing; }

[[noreturn]] void refuse(std::string_view what) { throw ServerError(fmt::format("the pool sent a bad {}", what)); }

std::string text_of(const json& value, std::string_view what) {
  if (!value.is_string()) refuse(what);
  return value;
}

Bytes bytes_of(const json& value, std::string_view what, std::optional<std::size_t> size = {}) {
  Bytes bytes;
  try {
    HexDecoder decoder(HexDecoder::Gaps::refused);
    decoder.add(text_of(value, what), bytes);
    decoder.finish();
  } catch (const BadArgument&) {
    refuse(what);
  }
  if (size && bytes.size() != size) refuse(what);
  return bytes;
}

// The header's fields travel with each 4-byte word reversed.
Bytes words_of(const json& value, std::string_view what, std::size_t words) {
  Bytes bytes = bytes_of(value, what, 4 * words);
  for (auto word = bytes.begin(); word != bytes.end(); word += 4) std::reverse(word, word + 4);
  return bytes;
}

// Pools write these as numbers or as text.
std::uint64_t count_of(const json& value, std::string_view what) {
  if (value.is_number_unsigned()) return value;
  const std::string text = text_of(value, what);
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size()) refuse(what);
  return count;
}

Job job_of(const json& params) {
  if (!item(params, 4).is_array() || !item(params, 8).is_boolean()) refuse("job");
  std::vector<Bytes> branch;
  for (const json& hash : params[4]) branch.push_back(bytes_of(hash, "Merkle branch", 32));
  return {.id = text_of(params[0], "job id"),
          .previous_hash = words_of(params[1], "previous hash", 8),
          .coinbase_start = bytes_of(params[2], "coinbase"),
          .coinbase_end = bytes_of(params[3], "coinbase"),
          .branch = std::move(branch),
          .version = words_of(params[5], "version", 1),
          .bits = words_of(params[6], "nbits", 1),
          .time = words_of(params[7], "ntime", 1),
          .voids_older_jobs = params[8]};
}

Difficulty difficulty_of(const json& value) {
  if (!value.is_number() || value.get<double>() <= 0) refuse("difficulty");
  return {value};
}

ExtraNonce extra_nonce_of(const json& pools_part, const json& own_size) {
  const std::uint64_t size = count_of(own_size, "size of the extra nonce");
  if (size > ExtraNonce::max_own_size) refuse("size of the extra nonce");
  return {bytes_of(pools_part, "extra nonce"), size};
}

Redirect redirect_of(const json& params) {
  Redirect redirect;
  if (!item(params, 0).is_null()) redirect.host = text_of(params[0], "host");
  if (!item(params, 1).is_null()) {
    const std::uint64_t port = count_of(params[1], "port");
    if (port == 0 || port > 0xffff) refuse("port");
    redirect.port = static_cast<std::uint16_t>(port);
  }
  if (!item(params, 2).is_null()) {
    const std::uint64_t most = Redirect::max_wait.count();
    redirect.wait = std::chrono::seconds(std::min(count_of(params[2], "time to wait"), most));
  }
  return redirect;
}

Message request_of(const std::string& method, const json& params, const json& id) {
  if (method == "mining.notify") return job_of(params);
  if (method == "mining.set_difficulty") return difficulty_of(item(params, 0));
  if (method == "mining.set_extranonce") return extra_nonce_of(item(params, 0), item(params, 1));
  if (method == "client.reconnect") return redirect_of(params);
  if (method == "client.show_message") return Notice{text_of(item(params, 0), "message")};
  if (id.is_number() || id.is_string()) return Question{id.dump(), method};
  return Ignored{};
}

// An error is [code, text, ...]. Some pools have JSON-RPC's object in its place, or text alone.
Answer answer_of(std::uint64_t id, const json& result, const json& error) {
  const json& code = error.is_object() ? field(error, "code") : item(error, 0);
  const json& text = error.is_object() ? field(error, "message") : error.is_array() ? item(error, 1) : error;
  const auto has_code = [&](ErrorCode known) { return code == known; };
  Answer answer;
  answer.id = id;
  answer.is_yes = result == true && error.is_null();
  if (text.is_string()) answer.reason = text;
  answer.says_stale = has_code(stale_job) || lower_case(answer.reason).find("stale") != std::string::npos;
  answer.says_logged_out = has_code(unauthorized) || has_code(not_subscribed);
  if (result.is_array() && result.size() >= 3) answer.extra_nonce = extra_nonce_of(result[1], result[2]);
  return answer;
}

}  // namespace

Message parse_line(std::string_view line) {
  if (trimmed(line).empty()) return Ignored{};
  const json whole = json::parse(line, nullptr, false);
  const json& id = field(whole, "id");
  if (const json& method = field(whole, "method"); !method.is_null()) {
    return request_of(text_of(method, "method"), field(whole, "params"), id);
  }
  if (!whole.contains("result") && !whole.contains("error")) throw ServerError("the pool sent no Stratum message");
  if (!id.is_number_unsigned()) return Ignored{};
  return answer_of(id, field(whole, "result"), field(whole, "error"));
}

}  // namespace portakern::tools::stratum
