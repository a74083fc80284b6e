// Runs a command that may not call userfaultfd, as under Docker's default profile.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: deny_userfaultfd COMMAND...\n", stderr);
    return EXIT_FAILURE;
  }
  auto instructions = std::to_array<sock_filter>({
      {.code = BPF_LD | BPF_W | BPF_ABS, .k = offsetof(seccomp_data, nr)},
      {.code = BPF_JMP | BPF_JEQ | BPF_K, .jt = 1, .k = SYS_userfaultfd},
      {.code = BPF_RET | BPF_K, .k = SECCOMP_RET_ALLOW},
      {.code = BPF_RET | BPF_K, .k = SECCOMP_RET_ERRNO | EPERM},
  });
  const sock_fprog filter{instructions.size(), instructions.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0) execvp(argv[1], argv + 1);
  std::perror(argv[1]);
  return EXIT_FAILURE;
}
