#include "tools/portakern/mine/server.hpp"

#include <resolv.h>

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tools/common/text.hpp"
#include "tools/portakern/mine/http.hpp"

namespace portakern::tools {
namespace {

using nlohmann::json;

constexpr int list_tag = -6;
constexpr std::size_t work_size = 32;
constexpr unsigned highest_difficulty = 0xffff;

// A server's text could otherwise steer the terminal.
std::string printable(std::string_view text) {
  constexpr std::size_t longest = 100;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > longest ? shown + "..." : shown;
}

// What stands in ["ok", …], or null.
json payload_of(const std::string& reply) {
  json whole = json::parse(reply, nullptr, false);
  return whole.is_array() && whole.size() == 2 && whole[0] == "ok" ? std::move(whole[1]) : json();
}

bool is_list(const json& value) { return value.is_array() && !value.empty() && value[0] == list_tag; }

bool is_count_up_to(const json& value, unsigned most) { return value.is_number_unsigned() && value <= most; }

std::optional<Work> work_in(const json& list, bool from_pool) {
  if (!is_list(list) || list.size() != 4 || !list[1].is_string() || !is_count_up_to(list[3], highest_difficulty) ||
      (from_pool && !is_count_up_to(list[2], highest_difficulty))) {
    return std::nullopt;
  }
  Work work{std::vector<std::uint8_t>(2 * work_size), list[3]};
  if (b64_pton(list[1].get<std::string>().c_str(), work.hash.data(), work.hash.size()) != work_size)
    return std::nullopt;
  work.hash.resize(work_size);
  // Where a block is easier than a share, it is still worth sending.
  if (from_pool) work.difficulty = std::min<std::uint32_t>(work.difficulty, list[2].get<std::uint32_t>());
  return work;
}

std::optional<std::string> text_in(const json& list) {
  if (!is_list(list)) return std::nullopt;
  std::string text;
  for (std::size_t i = 1; i < list.size(); ++i) {
    if (!is_count_up_to(list[i], 255)) return std::nullopt;
    text += static_cast<char>(list[i].get<unsigned>());
  }
  return text;
}

// A pool takes the first 88 characters for the key, skips one, and takes the rest for a worker's name.
bool is_pool_address(const std::string& address) {
  constexpr int key_size = 65;
  std::array<std::uint8_t, key_size + 3> key{};
  return b64_pton(address.substr(0, 88).c_str(), key.data(), key.size()) == key_size;
}

}  // namespace

Server::Server(std::string url, std::optional<std::string> address) : url_(std::move(url)) {
  prepare_http(url_);
  if (!address) return;
  address_ = trimmed(*address);
  if (address_->empty() || std::ranges::any_of(*address_, [](char c) { return c < ' ' || c > '~'; })) {
    throw BadArgument("--address is empty or not plain text; give your public key in base64");
  }
  if (!is_pool_address(*address_)) {
    throw BadArgument(fmt::format(
        "--address is '{}', which a pool would not pay; give your public key, 65 bytes as 88 characters of base64, and "
        "after it a point and a worker's name if you like",
        printable(*address_)));
  }
}

Work Server::fetch_work(const std::stop_token& stop) const {
  const json request = address_ ? json::array({"mining_data", *address_}) : json::array({"mining_data"});
  const std::string reply = post_json(url_, request.dump(), stop);
  if (auto work = work_in(payload_of(reply), address_.has_value())) return std::move(*work);
  throw ServerError(
      fmt::format("the reply is no work: '{}'. {}", printable(reply),
                  address_ ? "Is this a pool, and has its node synced?"
                           : "Has the node synced, and is this its internal port? A pool needs --address"),
      true);
}

Receipt Server::submit(std::span<const std::uint8_t> nonce, const std::stop_token& stop) const {
  std::array<char, 64> base64{};
  b64_ntop(nonce.data(), nonce.size(), base64.data(), base64.size());
  const json request = json::array({"work", base64.data(), address_ ? json(*address_) : json(0)});
  const std::string reply = post_json(url_, request.dump(), stop);
  const json payload = payload_of(reply);
  if (!address_ && payload == 0) return {true, true, "the node took the block"};
  const std::string text = text_in(payload).value_or(reply);
  return {text == "found work" || text == "found block", text == "found block", printable(text)};
}

}  // namespace portakern::tools
