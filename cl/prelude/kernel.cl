#pragma once

// The prelude of a file that only devices run.

#include "cl/prelude/grid.cl"
#include "cl/prelude/memory.cl"
#include "cl/prelude/prelude.cl"
