// Measurements that need a process of their own.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "support/result.hpp"

namespace ingot::bench {

struct Finished {
  std::string output;
  double cpuSeconds;

  std::vector<double> numbers() const;
};

// Fails with NotFound if there is no such program.
Result<Finished> runProcess(const std::vector<std::string>& command,
                            const std::map<std::string, std::string>& settings = {});

// A program that was built beside this one, which is "bench".
std::string sibling(std::string_view name);

// A path in the temporary folder. Whatever is there goes when this does.
class Scratch {
 public:
  explicit Scratch(std::string_view name);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(path); }

  const std::string path;
};

}  // namespace ingot::bench
