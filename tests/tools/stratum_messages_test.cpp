// Lines, headers and targets, with no connection.

#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <gmpxx.h>

#include "tests/support/catch.hpp"
#include "tests/support/stratum_pool.hpp"
#include "tests/support/vectors.hpp"
#include "tools/portakern/mine/server_error.hpp"
#include "tools/portakern/mine/stratum/work.hpp"

namespace portakern::test {
namespace {

using nlohmann::json;
using tools::ServerError;
namespace stratum = tools::stratum;

std::string call(const std::string& method, const std::string& params) {
  return fmt::format(R"({{"id":null,"method":"{}","params":{}}})", method, params);
}

template <class Kind>
Kind parsed(const std::string& line) {
  return std::get<Kind>(stratum::parse_line(line));
}

// Each job ends with its hash.
std::vector<Record> published_jobs() {
  std::vector<Record> jobs;
  Record job;
  for (const auto& row : read_table("chains/stratum_sha256d.txt")) {
    if (row.empty()) continue;
    const std::size_t equals = row[0].find(" = ");
    job[row[0].substr(0, equals)] = row[0].substr(equals + 3);
    if (job.contains("hash")) jobs.push_back(std::exchange(job, {}));
  }
  return jobs;
}

TEST_CASE("published Stratum jobs give their headers, and their shares are found again", "[tools][stratum]") {
  if (!have_vectors()) return;
  const auto jobs = published_jobs();
  REQUIRE(jobs.size() == 2);
  for (const Record& known : jobs) {
    const std::vector<std::string> submit = json::parse(known.at("submit"));
    json params = json::parse(known.at("notify"));

    StratumPool pool;
    pool.user = submit[0];
    pool.extra_nonce = known.at("extranonce1");
    pool.notify(params);
    CHECK(pool.judge(submit) == StratumPool::valid);
    CHECK(pool.judge(submit) == StratumPool::duplicate);
    CHECK(pool.judge({submit[0], submit[1], submit[2], submit[3], "00000000"}) == StratumPool::too_easy);

    params[7] = submit[3];  // The first job's miner had moved the time on.
    const auto work = stratum::work_of(parsed<stratum::Job>(call("mining.notify", params.dump())),
                                       {from_hex(known.at("extranonce1")), 4}, {1}, HashFunction::sha256d());
    const tools::Round round = work.round(std::stoul(submit[2], nullptr, 16));
    const Hit hit = search(device(), round.puzzle, {std::stoul(submit[4], nullptr, 16) - 5000, 10'000}).value_or(Hit());
    REQUIRE(hex_of(hit.message) == known.at("header"));
    CHECK(hex_of(Bytes(hit.digest.rbegin(), hit.digest.rend())) == known.at("hash"));
    CHECK(stratum::submission_of(submit[0], {hit, round.labels, {}}) == submit);
  }
}

TEST_CASE("a Stratum target is exact for every difficulty", "[tools][stratum]") {
  using Limits = std::numeric_limits<double>;
  std::vector<double> difficulties{1, 3, 0.001, 65535, 0xffffp-48, 0xffffp208, Limits::max(), Limits::denorm_min()};
  difficulties.push_back(std::nextafter(0xffffp-48, 1));
  Random random(1);
  for (int exponent = -100; exponent < 200; ++exponent) {
    difficulties.push_back(std::ldexp(static_cast<double>(random.word()), exponent));
  }
  const mpz_class highest = (mpz_class(1) << 256) - 1;
  for (const double difficulty : difficulties) {
    CAPTURE(difficulty);
    const mpz_class quotient((mpq_class(0xffff) << 208) / mpq_class(difficulty));
    CHECK(mpz_class(hex_of(stratum::target_of({difficulty}).bytes), 16) == std::min(quotient, highest));
  }
}

TEST_CASE("each round of a Stratum job has an extra nonce of its own", "[tools][stratum]") {
  const auto job = parsed<stratum::Job>(call("mining.notify", StratumPool().random_job("a").dump()));
  const auto work_with = [&](std::size_t size) {
    return stratum::work_of(job, {{}, size}, {}, HashFunction::sha256d());
  };
  const tools::Work work = work_with(1);
  std::set<Bytes> headers;
  for (std::uint64_t number = 1000; number < 1000 + work.rounds; ++number)
    headers.insert(work.round(number).puzzle.prefix);
  CHECK(headers.size() == 256);
  CHECK(work.rounds == 256);
  CHECK(work_with(0).rounds == 1);
  CHECK(work_with(7).rounds == 1ULL << 56);
  CHECK(work_with(8).rounds == ~0ULL);
  CHECK(work_with(10).round(0x1234).labels.at(1) == "00000000000000001234");
}

TEST_CASE("Stratum's messages are read in the forms that pools write", "[tools][stratum]") {
  const auto answer = [](const std::string& rest) { return parsed<stratum::Answer>(R"({"id":7,)" + rest + "}\r"); };
  CHECK(answer(R"("result":true)").is_yes);
  CHECK_FALSE(answer(R"("result":true,"error":[20,"no"])").is_yes);
  CHECK_FALSE(answer(R"("result":false,"error":null)").is_yes);
  for (const std::string error : {R"([21,"Job not found",null])", R"({"code":21,"message":"m"})", R"("Stale")"}) {
    const auto refusal = answer(R"("error":)" + error);
    CHECK((refusal.says_stale && !refusal.says_logged_out && !refusal.reason.empty()));
  }
  CHECK_FALSE(answer(R"("error":[23,"Low difficulty share"])").says_stale);
  CHECK(answer(R"("error":[25])").says_logged_out);

  for (const std::string params : {R"(["h",3333,5])", R"(["h","3333","5"])"}) {
    const auto redirect = parsed<stratum::Redirect>(call("client.reconnect", params));
    CHECK((redirect.host == "h" && redirect.port == 3333 && redirect.wait.count() == 5));
  }
  CHECK_FALSE(parsed<stratum::Redirect>(call("client.reconnect", "[]")).port.has_value());
  CHECK(parsed<stratum::Redirect>(call("client.reconnect", R"(["",1,18446744073709551615])")).wait.count() == 300);

  for (const std::string& line : {std::string(" \r"), call("mining.new", "{}"), std::string(R"({"result":true})")}) {
    CHECK(std::holds_alternative<stratum::Ignored>(stratum::parse_line(line)));
  }
}

TEST_CASE("nonsense is no Stratum message", "[tools][stratum]") {
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  std::vector<std::string> lines{
      "{", "[]", "{}", "7", "\xff", deep, R"({"method":5})", R"({"id":1,"result":[0,"0",4]})"};
  for (const std::string& params : std::vector<std::string>{"[]", "[0]", "[-1]", "[1e999]", "[\"1\"]", "{}", deep}) {
    lines.push_back(call("mining.set_difficulty", params));
  }
  for (const char* params : {R"(["00",33])", R"(["00",-1])", R"(["0g",4])", R"(["00"])"}) {
    lines.push_back(call("mining.set_extranonce", params));
  }
  for (const char* params : {R"(["h",0])", R"(["h",65536])", R"(["h","1x"])", "[5]", R"(["h",1,-1])"}) {
    lines.push_back(call("client.reconnect", params));
  }
  const json job = StratumPool().random_job("a");
  for (std::size_t i = 0; i < job.size(); ++i) {
    lines.push_back(call("mining.notify", json(job.begin(), job.begin() + static_cast<int>(i)).dump()));
    for (const json& bad : {json(), json(1), json("abc"), json("ab"), json::array({"ab"})}) {
      json changed = job;
      changed[i] = bad;
      const bool fits = (i == 0 && bad.is_string()) || ((i == 2 || i == 3) && bad == "ab");
      if (!fits) lines.push_back(call("mining.notify", changed.dump()));
    }
  }
  for (const std::string& line : lines) {
    CAPTURE(line.substr(0, 1000));
    CHECK_THROWS_AS(stratum::parse_line(line), ServerError);
  }
}

}  // namespace
}  // namespace portakern::test
