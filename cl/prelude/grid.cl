#pragma once

// A work-item's place in the whole job. The runtime may cut a job into launches: `first_group` is each kernel's
// first parameter, and counts the groups of the earlier ones.

#include "cl/prelude/words.cl"

#define group_index() (first_group + launch_group_index())
#define item_index() (group_index() * GROUP_SIZE + local_index())

// Keeps the lowest bad index, inverted, so that a zeroed word means "none".
FUNCTION void report_bad_item(GLOBAL uint* verdict, uint index) { atomic_max_uint(verdict, ~index); }
