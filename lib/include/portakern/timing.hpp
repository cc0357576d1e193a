#pragma once

namespace portakern {

/// Whether work on a secret may take a time that depends on it.
enum class Timing {
  /// AES takes the table core where each lane has a memory bank of its own: on NVIDIA's, AMD's and Intel's GPUs. It
  /// takes the constant-time core elsewhere.
  fastest,
  /// No branch and no address depends on the key or the data, in the cipher, the key schedule or GHASH; nor on the
  /// base or the exponent of a modular power.
  constant,
};

}  // namespace portakern
