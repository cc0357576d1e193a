#pragma once

#include <string>

namespace portakern::detail {

/// Machine code for a compute capability, such as 90, or for one that the toolkit does not know PTX, which the driver
/// compiles. It needs no GPU. Throws DeviceFailed with the compiler's log.
std::string compile_with_nvrtc(const std::string& source, int architecture);

/// The compiler's version and options.
std::string nvrtc_identity(int architecture);

}  // namespace portakern::detail
