#pragma once

// The program that starts every batch, and takes the steps for even moduli.

#include "cl/modular/items.cl"
#include "cl/modular/steps.cl"
