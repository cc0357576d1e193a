#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "host/traits.hpp"

namespace portakern::detail {

/// Whether a program's Word has the variant's lanes, or is always one uint.
enum class Words { lane_parallel, scalar };

/// One program's text: its build parameters, the prelude, and then `files` of cl/ in order.
std::string compose_source(Language language, const Variant& variant, Words words,
                           std::initializer_list<std::string_view> files);

/// More files, to go after those.
std::string text_of(std::initializer_list<std::string_view> files);

}  // namespace portakern::detail
