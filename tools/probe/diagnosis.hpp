#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace portakern::tools {

/// What a diagnosis looks at. Tests make one of their own.
struct Machine {
  std::filesystem::path root;  ///< Holds sys/ and dev/.
  std::filesystem::path icd_folder;
  bool rusticl_enabled = false;
  /// Why a shared library does not load, or nothing if it does.
  std::function<std::optional<std::string>(const std::string&)> load_error;
  std::function<bool(const std::filesystem::path&)> may_open;

  static Machine this_one();
};

/// A cause and a remedy for each OpenCL driver that does not load, and each GPU whose PCI vendor has none in the list.
std::vector<std::string> explain_missing_gpus(const Machine& machine, const std::set<unsigned>& listed_vendors);

}  // namespace portakern::tools
