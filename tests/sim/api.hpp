// What every call of the runtime does, from the host or the device.
#pragma once

#include "machine.hpp"

namespace sim {

/// Runs `body` while no other host thread is in a call, unless the context is lost, and keeps its
/// error.
cudaError_t api_call(const std::function<cudaError_t()>& body);

}  // namespace sim
