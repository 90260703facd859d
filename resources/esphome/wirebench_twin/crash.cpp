// A twin prints where it crashed, as a board does.
#include <cstdlib>
#ifdef __GLIBC__
#include <execinfo.h>
#include <unistd.h>
#include <csignal>
#include <cstdio>

extern "C" char __executable_start, __etext;

namespace esphome::wirebench_twin {
namespace {

void print_backtrace(int signal) {
  void *frames[32];
  const int count = backtrace(frames, 32);
  char line[16 + 32 * 11];
  int length = snprintf(line, sizeof(line), "\nBacktrace:");
  // The first two are this handler and the way into it. The third is the fault, and each after it follows its call.
  for (int at = 2; at < count; at++) {
    const char *address = static_cast<char *>(frames[at]) - (at > 2);
#ifdef __PIE__
    const char *base = &__executable_start;
#else
    const char *base = nullptr;
#endif
    if (address >= &__executable_start && address < &__etext)
      length += snprintf(line + length, sizeof(line) - length, " 0x%08x", unsigned(address - base));
  }
  line[length++] = '\n';
  (void) !write(STDERR_FILENO, line, length);
  raise(signal);
}

[[maybe_unused]] const bool IS_WATCHING = [] {
  // Its first call loads a library, which a handler must not.
  void *frame;
  backtrace(&frame, 1);
  struct sigaction action {};
  action.sa_handler = print_backtrace;
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGBUS}) sigaction(signal, &action, nullptr);
  return true;
}();

}  // namespace
}  // namespace esphome::wirebench_twin
#endif
