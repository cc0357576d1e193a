#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include <portakern/hash_function.hpp>

#include "tools/portakern/mine/stratum/connection.hpp"

namespace portakern::tools::stratum {

struct Settings {
  /// By custom, for the many pools that check none. It is no secret.
  static constexpr std::string_view no_password = "x";

  Endpoint pool;
  HashFunction function;
  std::string agent;
  std::string user;
  std::string password{no_password};
  std::chrono::seconds job_patience{120};
};

}  // namespace portakern::tools::stratum
