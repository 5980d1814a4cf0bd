// Starts the simulator for a program that has a main of its own.
#include <sim/controls.hpp>

#include "machine.hpp"  // So that the machine is made first.
#include "seed.hpp"

namespace {

[[maybe_unused]] const bool is_started = [] {
  sim::start_from_seed(sim::seed_of_process());
  sim::start_children(true);
  return true;
}();

}  // namespace
