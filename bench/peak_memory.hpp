#pragma once

#include "bench/process.hpp"
#include "files/disk.hpp"

namespace ingot::bench {

// The memory of the largest of a command's processes. Linux counts a parent's peak as part of its
// child's, so the command is started by GNU time, which is small.
class PeakMemory {
 public:
  std::vector<std::string> watch(std::vector<std::string> command) const {
    command.insert(command.begin(), {"time", "--format=%M", "--output", kibibytes_.path});
    return command;
  }

  // Once the command has finished.
  Result<double> mebibytes() const {
    INGOT_LET(text, files::readFile(kibibytes_.path));
    return std::stod(text) / 1024;
  }

 private:
  Scratch kibibytes_{"peak"};
};

}  // namespace ingot::bench
