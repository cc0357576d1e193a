#pragma once

#include <string>
#include <string_view>

#include <portakern/hash_function.hpp>

#include "host/program.hpp"

namespace portakern::detail {

struct Segment;

/// The two halves of a hash's general search Recipe. `hash` is its folder in cl/.
std::string search_source(const Variant& variant, const char* hash);
bool finds_known_hits(const Program& program, const HashFunction& function);

/// A fast build if there is one for this layout, or else the hash's general one.
Recipe recipe_for(const HashFunction& function, const Segment& segment);

}  // namespace portakern::detail
