// Runs a command in which some system calls fail, as under Docker's default profile and limits, or
// on an older kernel.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>
#include <vector>

int main(int argc, char** argv) {
  const std::map<std::string_view, uint32_t> calls{
      {"userfaultfd", SYS_userfaultfd}, {"mlock2", SYS_mlock2}, {"ioctl", SYS_ioctl}};
  std::vector<sock_filter> instructions{
      {.code = BPF_LD | BPF_W | BPF_ABS, .k = offsetof(seccomp_data, nr)}};
  int next = 1;
  for (; next < argc && calls.contains(argv[next]); ++next) {
    instructions.push_back({.code = BPF_JMP | BPF_JEQ | BPF_K, .jf = 1, .k = calls.at(argv[next])});
    instructions.push_back({.code = BPF_RET | BPF_K, .k = SECCOMP_RET_ERRNO | EPERM});
  }
  instructions.push_back({.code = BPF_RET | BPF_K, .k = SECCOMP_RET_ALLOW});
  if (next == argc) {
    std::fputs("usage: deny_calls [userfaultfd|mlock2|ioctl]... COMMAND...\n", stderr);
    return EXIT_FAILURE;
  }
  const sock_fprog filter{static_cast<uint16_t>(instructions.size()), instructions.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0) execvp(argv[next], argv + next);
  std::perror(argv[next]);
  return EXIT_FAILURE;
}
