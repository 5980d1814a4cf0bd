// The rules of a GPU without concurrent managed access. Memory that the host may not touch is
// protected, so a touch really faults, and the handler notes it and lets the test go on.
#include <sys/mman.h>

#include <algorithm>
#include <csignal>

#include "state.hpp"

namespace model {
namespace {

struct sigaction earlier_handler;

void protect(const char* start, const allocation& memory, bool allows) {
  mprotect(const_cast<char*>(start), memory.bytes, allows ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void on_fault(int /*signal*/, siginfo_t* details, void* /*context*/) {
  const auto* found = find_allocation(details->si_addr);
  if (found == nullptr || found->second.type != cudaMemoryTypeManaged) {
    catch_host_faults(false);  // A real crash, which now happens again.
    return;
  }
  state().host_faults = 1;
  protect(found->first, found->second, true);
}

/// A queued attachment may take effect at any time, so the host must be allowed under each.
bool host_may_touch(const allocation& memory) {
  const auto& pending = state().pending;
  return std::none_of(pending.begin(), pending.end(),
                      [](const auto& each) { return each->is_kernel; }) ||
         std::all_of(memory.attachments.begin(), memory.attachments.end(), [](const auto& each) {
           return each.flags == cudaMemAttachHost || (each.single && each.single->is_idle());
         });
}

}  // namespace

void catch_host_faults(bool catches) {
  struct sigaction own{};
  own.sa_sigaction = on_fault;
  own.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, catches ? &own : &earlier_handler, catches ? &earlier_handler : nullptr);
}

void guard_managed_memory(bool is_device_turn) {
  if (traits().has_concurrent_managed_access) return;
  for (const auto& [start, memory] : state().allocations) {
    if (memory.type == cudaMemoryTypeManaged) {
      protect(start, memory, is_device_turn || host_may_touch(memory));
    }
  }
}

/// On any GPU, as compute-sanitizer does.
void check_device_access(const void* address, const stream& from) {
  const allocation& memory = find_allocation(address)->second;
  if (memory.type != cudaMemoryTypeManaged) return;
  const attachment& now = memory.attachments.front();
  if (now.flags != cudaMemAttachGlobal && now.single.get() != &from) {
    state().violations.emplace_back("a stream used managed memory that is not attached to it");
  }
}

}  // namespace model

using namespace model;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" cudaError_t cudaStreamAttachMemAsync(cudaStream_t handle, void* start, std::size_t bytes,
                                                unsigned flags) {
  return runtime_call(call_kind::works, [&] {
    const std::shared_ptr<stream> into = find_stream(handle);
    if (!into) return cudaErrorInvalidResourceHandle;
    if (into->is_capturing) return cudaErrorStreamCaptureUnsupported;
    auto* found = find_allocation(start);
    const bool is_single = flags == cudaMemAttachSingle;
    if (found == nullptr || found->first != start || found->second.type != cudaMemoryTypeManaged ||
        bytes != 0 || (is_single && (handle == nullptr || handle == cudaStreamLegacy))) {
      return cudaErrorInvalidValue;
    }
    ++state().counts.attachments;
    const std::size_t number = state().counts.attachments;
    found->second.attachments.push_back({flags, is_single ? into : nullptr, number});
    enqueue(*into, [start, number] {
      std::vector<attachment>& all = find_allocation(start)->second.attachments;
      all.erase(all.begin());
      if (all.front().number != number) {
        state().violations.emplace_back("attachments in two streams were not ordered");
      }
    });
    return cudaSuccess;
  });
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
