// Runs this program again, and collects what it prints. Linux only.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <string>
#include <vector>

namespace cdp::detail {

struct child_outcome {
  int exit_status = -1;  // -1 if it did not exit.
  std::string ending;    // In words.
  std::string output;
};

/// Appends to `output` until the pipe closes. False if time runs out first.
inline bool read_until_closed(int pipe, std::chrono::duration<double> timeout,
                              std::string& output) {
  const auto start = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() - start < timeout) {
    pollfd wanted{pipe, POLLIN, 0};
    if (poll(&wanted, 1, 50) <= 0) continue;
    char bytes[4096];
    const ssize_t count = read(pipe, bytes, sizeof bytes);
    if (count == 0) return true;
    if (count > 0) output.append(bytes, count);
  }
  return false;
}

/// `setting` is a `NAME=value` for its environment.
inline child_outcome run_again(std::vector<std::string> arguments, std::string setting,
                               std::chrono::duration<double> timeout) {
  // By its real path, which tools that wrap a program also answer with.
  char program[4096] = {};
  int ends[2] = {};
  if (readlink("/proc/self/exe", program, sizeof program - 1) <= 0 || pipe2(ends, O_CLOEXEC) != 0) {
    return {-1, std::string("could not be started: ") + std::strerror(errno), ""};
  }
  std::vector<char*> words{program};
  for (std::string& each : arguments) words.push_back(each.data());
  words.push_back(nullptr);
  std::vector<char*> environment{setting.data()};
  for (char** each = environ; *each != nullptr; ++each) environment.push_back(*each);
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int failure =
      posix_spawn(&child, program, &actions, nullptr, words.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  child_outcome outcome;
  const bool ended = failure != 0 || read_until_closed(ends[0], timeout, outcome.output);
  close(ends[0]);
  if (failure != 0) return {-1, std::string("could not be started: ") + std::strerror(failure), ""};
  if (!ended) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (!ended) {
    outcome.ending = "was stopped, because its time ran out";
  } else if (WIFEXITED(status)) {
    outcome.exit_status = WEXITSTATUS(status);
    outcome.ending = "exited with status " + std::to_string(outcome.exit_status);
  } else {
    outcome.ending = "was ended by signal " + std::to_string(WTERMSIG(status));
  }
  return outcome;
}

}  // namespace cdp::detail
