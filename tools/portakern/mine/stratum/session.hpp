#pragma once

#include <map>

#include "tools/portakern/mine/source.hpp"
#include "tools/portakern/mine/stratum/messages.hpp"
#include "tools/portakern/mine/stratum/settings.hpp"

namespace portakern::tools::stratum {

/// The pool wants a new connection, to this port of the same host.
class Redirected : public ServerError {
 public:
  Redirected(std::uint16_t to, std::chrono::seconds wait);

  std::uint16_t port;
};

/// The talk on one connection, which any ServerError ends. One call at a time, but for wait().
class Session {
 public:
  /// Connects, and asks to subscribe.
  Session(const Settings& settings, const Endpoint& endpoint, Desk desk);

  /// Acts on the pool's next line, and is false if none has come.
  bool take_line();
  void wait() const { connection_.wait(); }
  void check_deadlines() const;
  void submit(const Share& share);

  [[nodiscard]] std::size_t unanswered_shares() const { return unanswered_.size(); }
  /// Whether the pool has accepted a share, or has given work for a minute.
  [[nodiscard]] bool has_proved_sound() const { return is_sound_; }

 private:
  using Clock = std::chrono::steady_clock;

  enum Id : std::uint64_t { subscription = 1, login, extra_nonce_subscription, first_share };

  struct SentShare {
    std::string job_id;
    Clock::time_point time;
  };
  /// A job with what was in force when it came, which may be before the login's answer or the subscription's.
  struct Offer {
    Job job;
    Difficulty difficulty;
    std::optional<ExtraNonce> extra_nonce;
  };

  void take(const Ignored& /*line*/) {}
  void take(const Job& job);
  void take(const Difficulty& difficulty);
  void take(const ExtraNonce& extra_nonce) { new_extra_nonce_ = extra_nonce; }
  void take(const Redirect& redirect);
  void take(const Notice& notice);
  void take(const Question& question);
  void take(const Answer& answer);
  void take_subscription(const Answer& answer);
  void take_login(const Answer& answer);
  void take_receipt(const Answer& answer);
  void post_offer();

  void request(std::uint64_t id, std::string_view method, const std::vector<std::string>& params);
  /// The pool's text, safe to print and without the password.
  [[nodiscard]] std::string shown(std::string text) const;
  [[nodiscard]] std::string reason_of(const Answer& answer) const;

  const Settings& settings_;
  Endpoint endpoint_;
  Desk desk_;
  std::chrono::seconds answer_patience_;
  Connection connection_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_job_time_ = start_;
  std::optional<Id> awaited_ = subscription;  // Nothing, once logged in.
  bool is_sound_ = false;
  Difficulty difficulty_;
  ExtraNonce first_extra_nonce_;
  std::optional<ExtraNonce> new_extra_nonce_;
  std::optional<Offer> offer_;
  std::uint64_t next_id_ = first_share;
  std::map<std::uint64_t, SentShare> unanswered_;
};

}  // namespace portakern::tools::stratum
