#pragma once

#include <array>

#include "host/program.hpp"

namespace portakern::detail {

extern const Recipe x11_recipe;
extern const Recipe amoveo_recipe;
extern const Recipe aes_recipe;
extern const Recipe limbs_recipe;
extern const Recipe product_recipe;
extern const Recipe transform_recipe;
extern const Recipe decimal_recipe;
extern const Recipe chudnovsky_recipe;
extern const Recipe bench_recipe;

/// Every program of the library. The self-test and all portability checks work from this list.
inline constexpr std::array all_recipes{&x11_recipe,     &amoveo_recipe,     &aes_recipe,
                                        &limbs_recipe,   &product_recipe,    &transform_recipe,
                                        &decimal_recipe, &chudnovsky_recipe, &bench_recipe};

}  // namespace portakern::detail
