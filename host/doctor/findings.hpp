// From facts to what they mean for dynamic parallelism, and what to do. It makes no CUDA call.
#pragma once

#include <cstdint>

#include "facts.hpp"

namespace doctor {

enum class level : std::uint8_t { ok, warning, problem };

struct finding {
  std::string topic;
  level severity;
  std::string text;
  std::string remedy = {};  // NOLINT(readability-redundant-member-init): g++ warns without.
};

std::vector<finding> judge_machine(const machine_facts& machine);
std::vector<finding> judge_gpu(const machine_facts& machine, const gpu_facts& gpu);

/// Whether there is a GPU, and no problem with any.
bool is_ready(const machine_facts& machine);

}  // namespace doctor
