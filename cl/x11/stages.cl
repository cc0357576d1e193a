#pragma once

// X11's stages. Each has no kernel, no barrier and no exchange between lanes, and defines:
//
//   NAME_constant_words, NAME_make_constants(constants)   What the host derives once, if anything.
//   NAME_table_words, NAME_fill_tables(tables, constants) Its local memory, if any. The whole group fills that, and a
//                                                         barrier follows.
//   NAME_of_slot(slot, constants, tables, one)            Replaces the 16 little-endian words of a message with its
//                                                         digest.

#include "cl/x11/blake.cl"
#include "cl/x11/bmw.cl"
#include "cl/x11/cubehash.cl"
#include "cl/x11/echo.cl"
#include "cl/x11/groestl.cl"
#include "cl/x11/jh.cl"
#include "cl/x11/keccak.cl"
#include "cl/x11/luffa.cl"
#include "cl/x11/shavite.cl"
#include "cl/x11/simd.cl"
#include "cl/x11/skein.cl"
