// What the host reads from a module, to tell that it was built from the same headers.
#pragma once

#include <cdp/detail/program/program_pass.cuh>
#include <cdp/version.hpp>

namespace cdp::detail {

struct module_facts {
  u64 version = CDP_VERSION;
  u64 sizes[4] = {sizeof(run_state), sizeof(task_site), sizeof(scheduler_pass),
                  sizeof(program_pass)};
};

}  // namespace cdp::detail
