#pragma once

// The files of this folder become the headers of <portakern/cl/>. Their pk_ names are promised to users; every other
// name of theirs, and of what they include, gets pk_detail_ before it on the way.

#include "cl/prelude/prelude.cl"

typedef uint pk_uint32;
typedef ulong pk_uint64;
