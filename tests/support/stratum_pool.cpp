#include "tests/support/stratum_pool.hpp"

#include <algorithm>
#include <thread>

#include <fmt/format.h>
#include <gmpxx.h>

namespace portakern::test {
namespace {

using Json = StratumPool::Json;

Bytes double_sha256(const std::string& hex) { return openssl_sha256(openssl_sha256(from_hex(hex))); }

Bytes with_words_reversed(Bytes bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i % 4 < 2) std::swap(bytes[i], bytes[i ^ 3]);
  }
  return bytes;
}

bool is_hex(const Json& text, std::size_t bytes) {
  const std::string digits = text;
  return digits.size() == 2 * bytes && digits.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

void StratumPool::call(const std::string& method, const Json& params, const Json& id) {
  say({{"id", id}, {"method", method}, {"params", params}});
}

void StratumPool::reply(const Json& id, const Json& result, const Json& error) {
  say({{"id", id}, {"result", result}, {"error", error}});
}

// The pause only makes it likely that each piece is read alone.
void StratumPool::flush() {
  while (!unsent_.empty()) {
    const std::size_t size = 1 + random_.below(random_.below(4) == 0 ? 1000 : 100);
    send(unsent_.substr(0, size));
    unsent_.erase(0, size);
    if (!unsent_.empty()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

Json StratumPool::receive(const std::string& method) {
  flush();
  while (const auto line = receive_line()) {
    Json message = Json::parse(*line);
    if (message.value("method", "") == method) return message;
    others.push_back(std::move(message));
  }
  throw std::runtime_error("the miner has left before its " + method);
}

void StratumPool::wait_until_left() {
  flush();
  while (const auto line = receive_line()) others.push_back(Json::parse(*line));
}

void StratumPool::subscribe() {
  const Json subscriptions = Json::array({Json::array({"mining.notify", "1"})});
  reply(receive("mining.subscribe")["id"], {subscriptions, extra_nonce, own_size});
}

void StratumPool::authorize() {
  const Json request = receive("mining.authorize");
  login = request["params"];
  reply(request["id"], true);
}

void StratumPool::log_in() {
  accept();
  jobs_.clear();
  difficulty = 1;
  subscribe();
  authorize();
}

void StratumPool::set_difficulty(double value) {
  difficulty = value;
  call("mining.set_difficulty", Json::array({value}));
}

void StratumPool::set_extra_nonce(const std::string& hex, std::size_t size) {
  extra_nonce = hex;
  own_size = size;
  call("mining.set_extranonce", Json::array({hex, size}));
}

Json StratumPool::random_job(const std::string& id, bool voids_older_jobs) {
  const auto hex = [&](std::size_t size) { return hex_of(random_.bytes(size)); };
  const Json branch = Json::array({hex(32), hex(32), hex(32)});
  return {id, hex(32), hex(58), hex(71), branch, "20000000", "1903a30c", "52c0ccfe", voids_older_jobs};
}

void StratumPool::notify(const Json& job) {
  if (job[8] == true) jobs_.clear();
  jobs_[job[0]] = {job.get<std::vector<Json>>(), extra_nonce, own_size, difficulty};
  call("mining.notify", job);
}

StratumPool::Verdict StratumPool::judge(const Json& params) {
  if (params.size() != 5) return malformed;
  if (params[0] != user) return unauthorized;
  if (!jobs_.contains(params[1])) return stale;
  const Terms& terms = jobs_.at(params[1]);
  const std::vector<Json>& job = terms.job;
  if (!is_hex(params[2], terms.own_size) || !is_hex(params[3], 4) || !is_hex(params[4], 4)) return malformed;
  const auto text = [](const Json& value) { return value.get<std::string>(); };
  const auto time_of = [&](const Json& value) { return std::stoul(text(value), nullptr, 16); };
  if (time_of(params[3]) - time_of(job[7]) > 7200) return malformed;

  Bytes root = double_sha256(fmt::format("{}{}{}{}", text(job[2]), terms.extra_nonce, text(params[2]), text(job[3])));
  for (const Json& sibling : job[4]) root = double_sha256(hex_of(root) + text(sibling));
  const Bytes header = with_words_reversed(
      from_hex(fmt::format("{}{}{}{}{}{}", text(job[5]), text(job[1]), hex_of(with_words_reversed(root)),
                           text(params[3]), text(job[6]), text(params[4]))));
  if (!headers_.insert(header).second) return duplicate;
  const Bytes digest = hash.oracle(header);
  const mpq_class value(mpz_class(hex_of(Bytes(digest.rbegin(), digest.rend())), 16));
  return value * mpq_class(terms.difficulty) <= mpq_class(0xffff) << 208 ? valid : too_easy;
}

StratumPool::Submission StratumPool::receive_share() {
  const Json request = receive("mining.submit");
  return {request["id"], request["params"], judge(request["params"])};
}

void StratumPool::answer(const Submission& share) {
  if (share.verdict == valid) return reply(share.id, true);
  reply(share.id, nullptr, {share.verdict, fmt::format("error {}", static_cast<int>(share.verdict)), nullptr});
}

}  // namespace portakern::test
