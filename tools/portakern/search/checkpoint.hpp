#pragma once

#include <cstdint>
#include <string>

#include <nlohmann/json.hpp>

#include "tools/common/descriptor.hpp"
#include "tools/portakern/search/job.hpp"

namespace portakern::tools {

struct SearchState {
  std::uint64_t searched = 0;  ///< Nonces from the range's start that need no second look.
  bool printed_a_hit = false;  ///< Among those.
  bool finished = false;       ///< That is the whole range.
};

/// The file in which a search keeps its place. docs/search.md has the format.
class Checkpoint {
 public:
  /// Holds the file until this dies. One that another search holds is a BadArgument.
  Checkpoint(std::string path, const SearchJob& job);

  /// The start, if the file is new or empty. Any file but a checkpoint of this very search is a BadArgument.
  [[nodiscard]] SearchState load() const;
  void save(const SearchState& state);

 private:
  std::string path_;
  std::uint64_t last_distance_;
  nlohmann::ordered_json identity_;
  Descriptor lock_;
};

}  // namespace portakern::tools
