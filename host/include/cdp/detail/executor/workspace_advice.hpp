// What to do about a full workspace. It names only a size that can be had.
#pragma once

#include <cdp/detail/base/integers.hpp>
#include <cdp/detail/executor/workspace_plan.hpp>

namespace cdp::detail {

struct workspace_facts {
  std::size_t bytes = 0;
  u64 pages_wanted = 0;  // By the run, up to the wave that faulted.
  std::size_t gpu_bytes = max_workspace_bytes;
  std::size_t gpu_free_bytes = max_workspace_bytes;
};

/// As sentences. `call_bytes` is what the call that faulted asked for, or 0.
CDP_DETAIL_COLD inline std::string workspace_advice(const workspace_facts& facts, u64 call_bytes) {
  // A fault that is taken before its run has ended comes with the total of the run before.
  const u64 pages = min_of(max_of(facts.pages_wanted, call_bytes / page_bytes + 1), absurd_size);
  const std::size_t needed =
      round_up(max_of(workspace_bytes_for(pages), facts.bytes + 1), mebibyte);
  const std::string asked =
      (call_bytes == 0 ? "The run"
                       : "This call asks for " + size_text(call_bytes) + ", and the run") +
      " needs at least " + size_text(needed);

  const std::size_t most = min_of(max_workspace_bytes, facts.gpu_bytes) / mebibyte * mebibyte;
  if (needed > most) {
    return asked + ", but a workspace on this GPU has at most " + size_text(most) +
           ". Split the work between runs, and check its sizes: a negative one converts to a huge "
           "one.";
  }
  // The whole of what is free would leave nothing for CUDA itself.
  const std::size_t at_hand = min_of(most, facts.gpu_free_bytes / 8 * 7 + facts.bytes);
  const std::size_t suggestion = min_of(suggested_workspace_bytes(facts.bytes, pages),
                                        max_of(needed, at_hand / mebibyte * mebibyte));
  return "Raise executor_options::workspace_bytes; try " + size_text(suggestion) + ". " + asked +
         ", and its later waves may need more." +
         (needed > facts.gpu_free_bytes + facts.bytes ? " First free other memory on the GPU."
                                                      : "");
}

}  // namespace cdp::detail
