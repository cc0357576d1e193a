#include "tools/portakern/mine/amoveo.hpp"

#include <resolv.h>

#include <algorithm>
#include <array>
#include <random>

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
constexpr std::chrono::seconds poll_interval(1);

struct Job {
  std::vector<std::uint8_t> hash;
  std::uint32_t difficulty = 0;  // Of what the server wants to be sent.

  friend bool operator==(const Job&, const Job&) = default;
};

// What stands in ["ok", …], or null.
json payload_of(const std::string& reply) {
  json whole = json::parse(reply, nullptr, false);
  return whole.is_array() && whole.size() == 2 && whole[0] == "ok" ? std::move(whole[1]) : json();
}

bool is_list(const json& value) { return value.is_array() && !value.empty() && value[0] == list_tag; }

bool is_count_up_to(const json& value, unsigned most) { return value.is_number_unsigned() && value <= most; }

std::optional<Job> job_in(const json& list, bool from_pool) {
  if (!is_list(list) || list.size() != 4 || !list[1].is_string() || !is_count_up_to(list[3], highest_difficulty) ||
      (from_pool && !is_count_up_to(list[2], highest_difficulty))) {
    return std::nullopt;
  }
  Job job{std::vector<std::uint8_t>(2 * work_size), list[3]};
  if (b64_pton(list[1].get<std::string>().c_str(), job.hash.data(), job.hash.size()) != work_size) return std::nullopt;
  job.hash.resize(work_size);
  // Where a block is easier than a share, it is still worth sending.
  if (from_pool) job.difficulty = std::min<std::uint32_t>(job.difficulty, list[2].get<std::uint32_t>());
  return job;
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

std::string checked_address(std::string_view given) {
  std::string address(trimmed(given));
  if (address.empty() || printable(address, address.size()) != address) {
    throw BadArgument("--address is empty or not plain text; give your public key in base64");
  }
  if (!is_pool_address(address)) {
    throw BadArgument(fmt::format(
        "--address is '{}', which a pool would not pay; give your public key, 65 bytes as 88 characters of base64, and "
        "after it a point and a worker's name if you like",
        printable(address)));
  }
  return address;
}

Work work_of(const Job& job) {
  return {[job](std::uint64_t /*number*/) {
    std::random_device random;  // So that two miners do not repeat each other.
    std::array<std::uint8_t, 15> nonce_start{};
    std::ranges::generate(nonce_start, [&] { return static_cast<std::uint8_t>(random()); });
    return Round{amoveo_puzzle(job.hash, nonce_start, job.difficulty)};
  }};
}

class Amoveo : public Source {
 public:
  Amoveo(std::string url, std::optional<std::string> address) : url_(std::move(url)), address_(std::move(address)) {}

  bool attend(const Desk& desk) override {
    if (Job job = fetch_job(desk.end); job != job_ || stale_.stop_requested()) {
      job_ = std::move(job);
      stale_ = desk.board.post(work_of(job_), Board::OlderShares::stale);
    }
    desk.board.pause(poll_interval, desk.end, stale_);
    return true;
  }

  void submit(const Share& share, const Desk& desk) override {
    const auto nonce = std::span(share.hit.message).subspan(work_size);
    std::array<char, 64> base64{};
    b64_ntop(nonce.data(), nonce.size(), base64.data(), base64.size());
    const json request = json::array({"work", base64.data(), address_ ? json(*address_) : json(0)});
    const std::string reply = post_json(url_, request.dump(), desk.end);
    const json payload = payload_of(reply);
    const bool node_took_it = !address_ && payload == 0;
    const std::string text = node_took_it ? "the node took the block" : text_in(payload).value_or(reply);
    const bool is_block = node_took_it || text == "found block";
    desk.display.add_receipt(
        {is_block || text == "found work" ? Receipt::accepted : Receipt::rejected, printable(text)});
    if (is_block && !share.stale.stop_requested()) desk.board.withdraw();
  }

  [[nodiscard]] bool tells_stale() const override { return false; }

 private:
  [[nodiscard]] Job fetch_job(const std::stop_token& stop) const {
    const json request = address_ ? json::array({"mining_data", *address_}) : json::array({"mining_data"});
    const std::string reply = post_json(url_, request.dump(), stop);
    if (auto job = job_in(payload_of(reply), address_.has_value())) return std::move(*job);
    throw ServerError(fmt::format("the reply is no work: '{}'. {}", printable(reply),
                                  address_
                                      ? "Is this a pool, and has its node synced?"
                                      : "Has the node synced, and is this its internal port? A pool needs --address"));
  }

  std::string url_;
  std::optional<std::string> address_;
  Job job_;  // The last one posted, and its shares' token.
  std::stop_token stale_;
};

}  // namespace

std::unique_ptr<Source> amoveo_source(const std::string& url, const std::optional<std::string>& address) {
  return std::make_unique<Amoveo>(url, address ? std::optional(checked_address(*address)) : std::nullopt);
}

}  // namespace portakern::tools
