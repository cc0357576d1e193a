#pragma once

// The whole library, but for the opt-in <portakern/opencl.hpp> and <portakern/cuda.hpp>.

#include <portakern/aes.hpp>
#include <portakern/aes_column.hpp>
#include <portakern/aes_gcm.hpp>
#include <portakern/aes_stream.hpp>
#include <portakern/cubehash.hpp>
#include <portakern/device.hpp>
#include <portakern/hash.hpp>
#include <portakern/integer.hpp>
#include <portakern/kernel_header.hpp>
#include <portakern/limbs.hpp>
#include <portakern/merkle.hpp>
#include <portakern/messages.hpp>
#include <portakern/modular.hpp>
#include <portakern/pi.hpp>
#include <portakern/prepare.hpp>
#include <portakern/sealed_stream.hpp>
#include <portakern/search.hpp>
#include <portakern/short_integer.hpp>
#include <portakern/watch.hpp>
#include <portakern/x11.hpp>
