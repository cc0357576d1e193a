#include <fstream>

#include <fmt/format.h>

#include "tools/common/exit_status.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/commands.hpp"
#include "tools/portakern/mine/amoveo.hpp"
#include "tools/portakern/mine/curl.hpp"
#include "tools/portakern/mine/miner.hpp"
#include "tools/portakern/mine/stratum/client.hpp"

namespace portakern::tools {
namespace {

constexpr std::uint64_t longest_timeout = 86'400;

HashFunction function_of(const std::optional<std::string>& algorithm) {
  const std::string name = lower_case(algorithm.value_or(""));
  if (name != "x11" && name != "sha256d") throw BadArgument("a Stratum pool needs -a x11 or -a sha256d");
  return HashFunction::parse(name);
}

std::chrono::seconds timeout_of(const std::string& text) {
  const std::uint64_t seconds = naming("--timeout", [&] { return parse_count(text); });
  if (seconds == 0 || seconds > longest_timeout) {
    throw BadArgument(fmt::format("--timeout is {}; give from 1 to {} seconds", seconds, longest_timeout));
  }
  return std::chrono::seconds(seconds);
}

stratum::Endpoint endpoint_of(const Url& url, const std::optional<std::string>& ca_file) {
  if (!url.user.empty()) throw BadArgument("--url holds a login; give that with --user and --password");
  if (url.port.empty() || url.port == "0" || url.path.size() > 1) {
    throw BadArgument(fmt::format("--url needs a port, and nothing after it: {}://HOST:PORT", url.scheme));
  }
  const bool has_tls = url.scheme == "stratum+ssl";
  if (ca_file && !has_tls) throw BadArgument("--ca-file is for stratum+ssl, and stratum+tcp checks no certificate");
  if (ca_file && !std::ifstream(*ca_file)) throw FileError("open", *ca_file);
  return {url.host, static_cast<std::uint16_t>(std::stoul(url.port)), has_tls, ca_file};
}

std::unique_ptr<Source> source_of(const MineOptions& options) {
  prepare_curl();
  const Url url = split_url(options.url);
  if (url.scheme == "http" || url.scheme == "https") {
    if (options.algorithm || options.user || options.password || options.ca_file || options.timeout) {
      throw BadArgument(
          "an HTTP URL is Amoveo's, and -a, --user, --password, --ca-file and --timeout are for "
          "stratum+tcp://HOST:PORT");
    }
    return amoveo_source(options.url, options.address);
  }
  // The URL is not shown, since it may hold a password.
  if (url.scheme != "stratum+tcp" && url.scheme != "stratum+ssl") {
    throw BadArgument(
        "--url is of no use; give one such as http://HOST:PORT for Amoveo, or stratum+tcp://HOST:PORT or "
        "stratum+ssl://HOST:PORT");
  }
  if (options.address) throw BadArgument("--address is for Amoveo; a Stratum pool takes --user");
  stratum::Settings settings{.pool = endpoint_of(url, options.ca_file),
                             .function = function_of(options.algorithm),
                             .agent = "portakern/" PORTAKERN_VERSION,
                             .user = options.user.value_or("")};
  if (options.password) settings.password = *options.password;
  if (options.timeout) settings.job_patience = timeout_of(*options.timeout);
  return stratum::source(std::move(settings));
}

}  // namespace

int run_mine(const MineOptions& options) {
  const auto source = source_of(options);
  const std::uint64_t shares = options.shares ? naming("--shares", [&] { return parse_count(*options.shares); })
                                              : std::numeric_limits<std::uint64_t>::max();
  if (shares == 0) throw BadArgument("--shares is 0; give 1 or more, or leave it out to go on for ever");
  mine(*source, open_chosen_devices(options.device), shares);
  return done;
}

}  // namespace portakern::tools
