#pragma once

// What every file may use, on a device and on the host.

#include "cl/prelude/primitives.cl"
#include "cl/prelude/quad.cl"
#include "cl/prelude/words64.cl"
