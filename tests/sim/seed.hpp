#pragma once

#include <cstdint>
#include <cstdlib>

namespace sim {

inline std::uint32_t seed_of_process() {
  const char* seed = std::getenv("CDP_SIM_SEED");
  return seed == nullptr ? 1 : std::strtoul(seed, nullptr, 10);
}

}  // namespace sim
