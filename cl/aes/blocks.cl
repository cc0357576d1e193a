#pragma once

// The program of the modes that take whole blocks.

#include "cl/aes/cbc.cl"
#include "cl/aes/ecb.cl"
