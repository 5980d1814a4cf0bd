// What the model's files share.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "model.hpp"

namespace model {

struct operation {
  std::vector<std::shared_ptr<operation>> after;
  std::function<void()> effect;
  int device = 0;
  bool is_kernel = false;
  bool is_done = false;
};

struct stream {
  int device = 0;
  bool is_blocking = true;
  bool is_capturing = false;
  std::shared_ptr<operation> last = nullptr;

  [[nodiscard]] bool is_idle() const { return !last || last->is_done; }
};

struct event {
  int device = 0;
  std::shared_ptr<operation> recorded = nullptr;
};

struct attachment {
  unsigned flags = cudaMemAttachGlobal;
  std::shared_ptr<stream> single = nullptr;
  std::size_t number = 0;
};

struct allocation {
  cudaMemoryType type;
  std::size_t bytes;
  int device;
  bool is_registered = false;  // The user's own memory.
  bool is_read_only = false;
  /// The one in force, then those that are queued.
  std::vector<attachment> attachments = {attachment{}};
};

struct context {
  int device = 0;
  std::size_t references = 0;
  bool is_held_by_runtime = false;
};

struct machine {
  machine_traits traits;
  machine_counts counts;
  std::size_t failing_call = ~std::size_t{0};
  cudaError_t failing_status = cudaSuccess;
  cudaError_t last_error = cudaSuccess;
  cudaError_t sticky_error = cudaSuccess;
  std::vector<std::string> violations;
  volatile int host_faults = 0;

  context primary[gpus] = {{0}, {1}};
  std::vector<std::unique_ptr<context>> created_contexts;
  std::vector<context*> context_stack;
  std::size_t pushed_contexts = 0;

  std::map<cudaStream_t, std::shared_ptr<stream>> streams;
  std::map<std::pair<int, bool>, std::shared_ptr<stream>> default_streams;
  std::map<cudaEvent_t, std::unique_ptr<event>> events;
  std::size_t graphs = 0;
  std::set<std::shared_ptr<operation>> pending;
  std::map<const char*, allocation> allocations;
};

machine& state();

enum class call_kind : std::uint8_t {
  asks,  // Needs no context.
  works,
  frees,
};

/// Counts a call, and returns the status that it has been told to fail with.
cudaError_t count_call();

/// A call of the runtime: starts the context, and keeps the last error.
cudaError_t runtime_call(call_kind kind, const std::function<cudaError_t()>& body);

// contexts.cpp
int current_device();
void start_runtime_context();

// streams.cpp
std::shared_ptr<stream> find_stream(cudaStream_t handle);
std::shared_ptr<operation> enqueue(stream& into, std::function<void()> effect,
                                   bool is_kernel = false);
void finish(const std::shared_ptr<operation>& awaited);
void finish_device(int device);

// memory.cpp
std::pair<const char* const, allocation>* find_allocation(const void* address);
std::size_t allocated_bytes(int device);

// managed.cpp
void guard_managed_memory(bool is_device_turn);
void check_device_access(const void* address, const stream& from);
void catch_host_faults(bool catches);

}  // namespace model
