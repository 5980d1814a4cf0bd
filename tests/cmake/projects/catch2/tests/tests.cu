#include <cdp/testing.cuh>

TEST_CASE("a user's test") {
  cdp::testing::require_gpu();
  CHECK(cdp::executor().check());
}
