#pragma once

// The program of what takes one pass over the limbs.

#include "cl/integer/add.cl"
#include "cl/integer/bitwise.cl"
#include "cl/integer/compare.cl"
#include "cl/integer/shift.cl"
