// The part of cdpkit that is plain C++ and needs no dynamic parallelism: errors and device queries.
#pragma once

#include <cdp/devices.hpp>
#include <cdp/error.hpp>
