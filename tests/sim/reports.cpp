// Ends the process, with the cause, the seed, and source lines from addr2line.
#include <unistd.h>

#include <cstdio>
#include <sstream>

#include "machine.hpp"

namespace sim {
namespace {

/// A function and its place on each line, inlined ones included.
std::string lines_of(const std::vector<const void*>& addresses) {
  if (addresses.empty()) return "";
  std::ostringstream command;
  command << "addr2line -Cfips -e /proc/" << getpid() << "/exe";
  for (const void* address : addresses) command << ' ' << address;
  // NOLINTNEXTLINE(bugprone-command-processor): it is given only numbers.
  std::FILE* pipe = popen(command.str().c_str(), "r");
  std::string text;
  std::array<char, 1 << 14> line{};
  while (pipe != nullptr && std::fgets(line.data(), line.size(), pipe) != nullptr) {
    const std::string whole = line.data();
    const std::size_t place = std::min(whole.rfind(" at "), whole.size());
    const std::size_t name = whole.rfind(" (inlined by) ", 0) == 0 ? 14 : 0;
    if (whole.rfind("sim::", name) == name || whole.find(" at order.cpp") == place) continue;
    text +=
        "    " + whole.substr(name, std::min<std::size_t>(place - name, 70)) + whole.substr(place);
  }
  if (pipe != nullptr) pclose(pipe);
  return text;
}

std::string place_text(const thread& asked) {
  std::vector<const void*> calls = calls_of(asked);
  // A return address may be on the next line.
  for (const void*& call : calls) call = static_cast<const char*>(call) - 1;
  return lines_of(calls);
}

const char* name_of(waiting state) {
  switch (state) {
    case waiting::in_collective: return "in a warp's collective";
    case waiting::at_block_barrier: return "at a block's barrier";
    default: return "running";
  }
}

}  // namespace

std::string thread_text(u64 number) {
  const auto& [first, kernel] = *std::prev(gpu.kernel_from_thread.upper_bound(number));
  if (kernel == nullptr) return "a copy";
  std::string name = lines_of({kernel});
  name = name.substr(std::min<std::size_t>(4, name.size()), name.find('\n') - 4);
  return "thread " + std::to_string(number - first) + " of the grid " + name;
}

void stop(const std::string& cause) {
  std::fprintf(stderr, "simulator: %s\n%sRepeat it with CDP_SIM_SEED=%s.\n", cause.c_str(),
               gpu.current == nullptr ? "" : place_text(*gpu.current).c_str(),
               std::to_string(gpu.seed).c_str());
  std::fflush(nullptr);
  _exit(1);
}

void stop_with_waiters(const std::string& cause) {
  std::map<std::vector<const void*>, std::vector<const thread*>> alike;
  for (const auto& each : gpu.resident) {
    for (const thread& member : each->threads) {
      if (member.state != waiting::ended) alike[calls_of(member)].push_back(&member);
    }
  }
  std::string text = cause;
  for (const auto& entry : alike) {
    const thread& first = *entry.second.front();
    text += "\n  " + std::to_string(entry.second.size()) + " " + name_of(first.state) +
            ", such as " + thread_text(first.number) + ":\n" + place_text(first);
  }
  stop(text);
}

}  // namespace sim
