#include <cdp/memory.hpp>

bool wait_in_first(int* value);
bool wait_in_second(int* value);

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test, with the message.
int main() {
  if (cdp::why_no_gpu()) return 77;
  cdp::pinned_buffer<int> value(1);
  value[0] = 0;
  const bool have_run = wait_in_first(value.data()) && wait_in_second(value.data());
  return have_run && value[0] == 126 ? 0 : 1;
}
