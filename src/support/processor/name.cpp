#include "support/processor/name.hpp"

#include <fstream>

#include "support/processor/processor.hpp"

namespace ingot {

std::string processorName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return std::string(kArchitectureName) + " CPU";
}

}  // namespace ingot
