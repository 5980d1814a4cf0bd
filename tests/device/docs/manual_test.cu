// Runs the examples of docs/testing.md, which are tests themselves, and of docs/debugging.md.
#include <cdp/trace.cuh>
#include <fstream>
#include <iostream>
#include <testing_snippets.cuh>

#include "../../samples/files.hpp"
#include "../fixture.cuh"

namespace debugging {
#include <debugging_snippets.cuh>
}  // namespace debugging

TEST_CASE_METHOD(gpu_required, "the manual's trace") {
  const temporary_file trace("");
  const device_array<unsigned> marks(5000);
  debugging::run_and_explain(fork_and_join{marks.data()}, trace.path());
  marks.require_all(2);
  CHECK_THAT(content_of(trace.path()), Catch::Matchers::ContainsSubstring(R"("items":5000)"));
}
