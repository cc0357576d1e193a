#pragma once

#include "tools/portakern/mine/stratum/messages.hpp"
#include "tools/portakern/mine/work.hpp"

namespace portakern::tools::stratum {

/// 0xffff * 2^208 / difficulty, rounded down, and at most 2^256 - 1.
BitcoinTarget target_of(Difficulty difficulty);

/// A round's number is the miner's own part of the extra nonce, big-endian.
Work work_of(const Job& job, const ExtraNonce& extra_nonce, Difficulty difficulty, const HashFunction& function);

/// The parameters of mining.submit, for a share of such work.
std::vector<std::string> submission_of(const std::string& user, const Share& share);

}  // namespace portakern::tools::stratum
