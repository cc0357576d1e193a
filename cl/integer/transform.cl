#pragma once

// The program of the number-theoretic transform.

#include "cl/integer/inner_levels.cl"
#include "cl/integer/outer_levels.cl"
