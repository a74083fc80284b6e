// Linux cannot start an arm64 program on another processor, unless the whole system is set up for
// it. In a cross build, these stand in for the C library's calls, and start the emulator instead.
#include <alloca.h>
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace {

bool isForArm64(const char* path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  Elf64_Ehdr header{};
  const bool isRead = read(file, &header, sizeof header) == sizeof header;
  close(file);
  return isRead && header.e_machine == EM_AARCH64;
}

// This may run between a fork and an exec, so it leaves the heap alone.
int start(const char* path, char* const* arguments, auto call) {
  if (!isForArm64(path)) return call(path, arguments);
  const auto prefix = std::to_array<const char*>({INGOT_EMULATOR, "-0", arguments[0], path});
  size_t count = 1;
  while (arguments[count] != nullptr) ++count;
  auto* words = static_cast<const char**>(alloca((prefix.size() + count) * sizeof(char*)));
  std::copy_n(arguments + 1, count, std::ranges::copy(prefix, words).out);
  return call(words[0], const_cast<char* const*>(words));
}

const auto nextExecve = reinterpret_cast<decltype(&execve)>(dlsym(RTLD_NEXT, "execve"));
const auto nextSpawn = reinterpret_cast<decltype(&posix_spawn)>(dlsym(RTLD_NEXT, "posix_spawn"));

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
[[gnu::visibility("default")]] int execve(const char* path, char* const* arguments,
                                          char* const* environment) noexcept {
  return start(path, arguments, [&](const char* program, char* const* words) {
    return nextExecve(program, words, environment);
  });
}

[[gnu::visibility("default")]] int execv(const char* path, char* const* arguments) noexcept {
  return execve(path, arguments, environ);
}

[[gnu::visibility("default")]] int posix_spawn(pid_t* child, const char* path,
                                               const posix_spawn_file_actions_t* actions,
                                               const posix_spawnattr_t* attributes,
                                               char* const* arguments, char* const* environment) {
  return start(path, arguments, [&](const char* program, char* const* words) {
    return nextSpawn(child, program, actions, attributes, words, environment);
  });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
