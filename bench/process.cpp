#include "bench/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iterator>
#include <sstream>

#include "files/disk.hpp"

namespace ingot::bench {

std::vector<double> Finished::numbers() const {
  std::istringstream text(output);
  return {std::istream_iterator<double>(text), {}};
}

Result<Finished> runProcess(const std::vector<std::string>& command,
                            const std::map<std::string, std::string>& settings) {
  constexpr int kNoSuchCommand = 127;
  std::vector<std::string> words{"env"};
  for (const auto& [name, value] : settings) words.push_back(fmt::format("{}={}", name, value));
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  const Scratch output("output");
  const Scratch errors("errors");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.path.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.path.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  pid_t child = 0;
  int status = -1;
  rusage usage{};
  if (posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0)
    wait4(child, &status, 0, &usage);
  posix_spawn_file_actions_destroy(&actions);

  if (WIFEXITED(status) && WEXITSTATUS(status) == kNoSuchCommand)
    return fail(ErrorKind::NotFound, "{} is not installed", command.front());
  if (status != 0)
    return fail(ErrorKind::Internal, "{} failed: {}", command.front(),
                files::readFile(errors.path).value_or(""));
  INGOT_LET(text, files::readFile(output.path));
  const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec * 1e-6; };
  return Finished{text, seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

std::string sibling(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

Scratch::Scratch(std::string_view name)
    : path(std::filesystem::temp_directory_path() /
           fmt::format("ingot-bench-{}-{}", getpid(), name)) {}

}  // namespace ingot::bench
