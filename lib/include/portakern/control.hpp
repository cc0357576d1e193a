#pragma once

#include <functional>
#include <stop_token>

namespace portakern {

/// How a caller watches and ends long work.
struct Control {
  /// Once it is asked to stop, the call throws Stopped.
  std::stop_token stop{};
  /// Called now and then on the calling thread. Each function says in what unit its work is counted.
  std::function<void(double done, double total)> progress{};
};

}  // namespace portakern
