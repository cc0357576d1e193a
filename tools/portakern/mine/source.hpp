#pragma once

#include "tools/portakern/mine/board.hpp"
#include "tools/portakern/mine/display.hpp"
#include "tools/portakern/mine/server_error.hpp"

namespace portakern::tools {

/// Where a source puts its work and its receipts. Every wait ends with `end`.
struct Desk {
  Board& board;
  Display& display;
  std::stop_token end;
};

/// A protocol, and a server that speaks it. One thread attends while another submits. After a ServerError the miner
/// pauses and goes on, and anything else that is thrown ends it.
class Source {
 public:
  virtual ~Source() = default;

  /// Called over and over, to keep the board's work current. True if the server has proved sound, so that the pauses
  /// start short again.
  virtual bool attend(const Desk& desk) = 0;
  /// The share's receipt goes to the display, now or from a later attend().
  virtual void submit(const Share& share, const Desk& desk) = 0;
  /// Whether the server tells a stale share from a wrong one.
  [[nodiscard]] virtual bool tells_stale() const = 0;
};

}  // namespace portakern::tools
