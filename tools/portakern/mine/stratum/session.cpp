#include "tools/portakern/mine/stratum/session.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tools/common/text.hpp"
#include "tools/portakern/mine/stratum/work.hpp"

namespace portakern::tools::stratum {
namespace {

using nlohmann::json;
using namespace std::chrono_literals;

constexpr std::chrono::seconds most_answer_patience = 20s;
constexpr std::chrono::seconds time_to_prove_sound = 60s;

// By name alone: no lookup decides where work goes.
bool is_same_host(const std::string& named, const std::string& ours) {
  const std::string name = lower_case(named);
  return name.empty() || name == lower_case(ours) || fmt::format("[{}]", name) == lower_case(ours);
}

}  // namespace

Redirected::Redirected(std::uint16_t to, std::chrono::seconds wait)
    : ServerError(fmt::format("the pool asks for a new connection, to port {}", to)), port(to) {
  least_pause = wait;
}

Session::Session(const Settings& settings, const Endpoint& endpoint, Desk desk)
    : settings_(settings),
      endpoint_(endpoint),
      desk_(std::move(desk)),
      answer_patience_(std::min(settings.job_patience, most_answer_patience)),
      connection_(endpoint, answer_patience_, desk_.end) {
  request(subscription, "mining.subscribe", {settings_.agent});
}

bool Session::take_line() {
  const auto line = connection_.take_line();
  if (!line) return false;
  Message message;
  try {
    message = parse_line(*line);
  } catch (const ServerError& error) {
    throw ServerError(fmt::format("{}: '{}'", error.what(), shown(std::string(trimmed(*line)))));
  }
  std::visit([this](const auto& content) { this->take(content); }, message);
  return true;
}

// Other lines put off no deadline, so a pool that only chatters counts as silent.
void Session::check_deadlines() const {
  const auto check = [](Clock::time_point since, std::chrono::seconds patience, std::string_view what) {
    if (Clock::now() - since > patience) {
      throw ServerError(fmt::format("the pool has sent no {} in {} s", what, patience.count()));
    }
  };
  if (awaited_) check(start_, answer_patience_, "answer to the login");
  if (!unanswered_.empty()) check(unanswered_.begin()->second.time, answer_patience_, "answer to a share");
  check(last_job_time_, settings_.job_patience, "job");
}

void Session::submit(const Share& share) {
  const std::uint64_t id = next_id_++;
  unanswered_[id] = {shown(share.labels.at(0)), Clock::now()};
  request(id, "mining.submit", submission_of(settings_.user, share));
}

void Session::take(const Job& job) {
  last_job_time_ = Clock::now();
  if (last_job_time_ - start_ > time_to_prove_sound) is_sound_ = true;
  offer_ = Offer{job, difficulty_, new_extra_nonce_};
  post_offer();
}

void Session::take(const Difficulty& difficulty) {
  if (difficulty.value != difficulty_.value) {
    desk_.display.tell(fmt::format("the pool sets the difficulty to {}", difficulty.value));
  }
  difficulty_ = difficulty;
}

void Session::take(const Redirect& redirect) {
  if (is_same_host(redirect.host, endpoint_.host))
    throw Redirected(redirect.port.value_or(endpoint_.port), redirect.wait);
  desk_.display.tell(fmt::format("the pool points to another host, '{}', which is not followed", shown(redirect.host)));
}

void Session::take(const Notice& notice) { desk_.display.tell("the pool says: " + shown(notice.text)); }

void Session::take(const Question& question) {
  json answer{{"id", json::parse(question.id)}, {"result", nullptr}, {"error", nullptr}};
  if (question.method == "client.get_version") {
    answer["result"] = settings_.agent;
  } else if (question.method == "mining.ping") {
    answer["result"] = "pong";
  } else {
    answer["error"] = json::array({20, "Unknown method", nullptr});
  }
  connection_.send_line(answer.dump());
}

void Session::take(const Answer& answer) {
  if (answer.id == awaited_) return awaited_ == subscription ? take_subscription(answer) : take_login(answer);
  if (unanswered_.contains(answer.id)) take_receipt(answer);
}

void Session::take_subscription(const Answer& answer) {
  if (!answer.extra_nonce) throw ServerError("the pool gives no subscription: " + reason_of(answer));
  first_extra_nonce_ = *answer.extra_nonce;
  awaited_ = login;
  request(login, "mining.authorize", {settings_.user, settings_.password});
}

void Session::take_login(const Answer& answer) {
  if (!answer.is_yes) {
    throw std::runtime_error("the pool refuses the login; check --user and --password: " + reason_of(answer));
  }
  awaited_.reset();
  desk_.display.tell(fmt::format("logged in at {}:{}", endpoint_.host, endpoint_.port));
  request(extra_nonce_subscription, "mining.extranonce.subscribe", {});
  post_offer();
}

void Session::take_receipt(const Answer& answer) {
  const std::string job = "job " + unanswered_.extract(answer.id).mapped().job_id;
  if (answer.is_yes) {
    is_sound_ = true;
    return desk_.display.add_receipt({Receipt::accepted, job});
  }
  desk_.display.add_receipt(
      {answer.says_stale ? Receipt::stale : Receipt::rejected, fmt::format("{}: {}", job, reason_of(answer))});
  if (answer.says_logged_out) throw ServerError("the pool has forgotten the login");
}

void Session::post_offer() {
  if (awaited_ || !offer_) return;
  const auto& [job, difficulty, extra_nonce] = *offer_;
  desk_.board.post(work_of(job, extra_nonce.value_or(first_extra_nonce_), difficulty, settings_.function),
                   job.voids_older_jobs ? Board::OlderShares::stale : Board::OlderShares::good);
}

void Session::request(std::uint64_t id, std::string_view method, const std::vector<std::string>& params) {
  connection_.send_line(json{{"id", id}, {"method", method}, {"params", params}}.dump());
}

// A pool may quote the login: as text, or as the JSON that it got.
std::string Session::shown(std::string text) const {
  const std::string& password = settings_.password;
  if (password.empty() || password == Settings::no_password) return printable(text);
  const std::string quoted = json(password).dump();
  for (const std::string& form : {quoted.substr(1, quoted.size() - 2), password}) {
    for (std::size_t at = 0; (at = text.find(form, at)) != std::string::npos; at += form.size()) {
      text.replace(at, form.size(), form.size(), '*');
    }
  }
  return printable(text);
}

std::string Session::reason_of(const Answer& answer) const {
  return answer.reason.empty() ? "no reason given" : shown(answer.reason);
}

}  // namespace portakern::tools::stratum
