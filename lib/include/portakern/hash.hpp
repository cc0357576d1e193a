#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <portakern/hash_function.hpp>
#include <portakern/messages.hpp>
#include <portakern/verdict.hpp>

namespace portakern {

/// Writes each message's digest, in the messages' order. `digests` has exactly the room for them.
///
/// A few long messages are faster on the host's cores, so they go there. To find them, this call waits for the device
/// if a message may be long: for SHA-256, of over 200 KiB. A column's `longest` rules that out. BLAKE3's messages all
/// stay on the device, and it waits only for a column whose messages may have over 1 KiB, or whose digests have over 64
/// bytes.
Verdict hash(const Device& device, const HashFunction& function, const Messages& messages,
             const View<std::uint8_t>& digests);

/// A bad item is a BadArgument, before anything is written.
void hash(const Device& device, const HashFunction& function, const HostMessages& messages,
          std::span<std::uint8_t> digests);
[[nodiscard]] std::vector<std::uint8_t> hash(const Device& device, const HashFunction& function,
                                             const HostMessages& messages);

}  // namespace portakern
