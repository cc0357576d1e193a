#pragma once

#include <string>
#include <vector>

#include <portakern/aes.hpp>
#include <portakern/device.hpp>

namespace portakern {

/// The names that prepare() takes, such as "sha256", "search-sha256", "aes-gcm" and "integer".
[[nodiscard]] std::vector<std::string> list_families();

/// Builds the programs of these families now, side by side on the host's cores, so that no later call on the device's
/// context waits for a compiler. AES's are those of keys with this timing. An unknown name is a BadArgument.
void prepare(const Device& device, const std::vector<std::string>& families, Timing timing = Timing::fastest);

}  // namespace portakern
