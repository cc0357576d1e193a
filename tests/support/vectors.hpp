#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace portakern::test {

/// Whether PORTAKERN_VECTORS names the folder of public test vectors. If not, this says that the test is skipped.
bool have_vectors();

/// The rows of a tab-separated file there.
std::vector<std::vector<std::string>> read_table(const std::filesystem::path& name);

/// PORTAKERN_VECTOR_STEP, or 1. The slow checks set it.
std::size_t vector_step();

/// Every vector_step()-th record of a file in NIST's form. A bare word, such as a section's "ENCRYPT", is a key with an
/// empty value.
using Record = std::map<std::string, std::string>;
std::vector<Record> read_records(const std::filesystem::path& name);

}  // namespace portakern::test
