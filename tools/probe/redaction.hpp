#pragma once

#include <string>
#include <vector>

namespace portakern::tools {

/// This user's and this host's names, and the folders that a driver's message is likely to hold.
std::vector<std::string> private_names();

/// `text` with "<path>" for every path, and "<name>" for each of `names` that stands as a word, in any letter case.
std::string redacted(std::string text, std::vector<std::string> names);

}  // namespace portakern::tools
