// Every test starts from one seed, which is Catch2's too: 1, or CDP_SIM_SEED.
#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_session.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <cstdlib>
#include <sim/controls.hpp>

#include "seed.hpp"

namespace {

class seeder : public Catch::EventListenerBase {
 public:
  using EventListenerBase::EventListenerBase;
  void testCaseStarting(const Catch::TestCaseInfo& /*test*/) override {
    sim::start_from_seed(Catch::getSeed());
  }
};

}  // namespace

CATCH_REGISTER_LISTENER(seeder)

int main(int argc, char** argv) {
  setenv("CDP_TEST_SMALL", "1", 1);
  Catch::Session session;
  session.configData().rngSeed = sim::seed_of_process();
  return session.run(argc, argv);
}
