#pragma once

#include <portakern/control.hpp>
#include <portakern/error.hpp>
#include <portakern/watch.hpp>

namespace portakern::detail {

inline void check_stop(const Control& control) {
  if (control.stop.stop_requested()) throw Stopped("the work was stopped on request");
  Watch::poll();
}

/// Long work calls this between its steps.
inline void report_progress(const Control& control, double done, double total) {
  if (control.progress) control.progress(done, total);
  if (done < total) check_stop(control);
}

}  // namespace portakern::detail
