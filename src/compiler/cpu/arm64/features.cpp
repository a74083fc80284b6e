#include "compiler/cpu/arm64/features.hpp"

#include <sys/auxv.h>

#include <array>
#include <cstdint>

namespace ingot::compiler {
namespace {

struct Feature {
  const char* name;
  uint64_t capabilities;  // The bits of AT_HWCAP that it needs.
};

constexpr std::array kFeatures{
    Feature{"lse", 1U << 8},                  // ATOMICS
    Feature{"fullfp16", 1U << 9 | 1U << 10},  // FPHP and ASIMDHP
    Feature{"rcpc", 1U << 15},                // LRCPC
    Feature{"dotprod", 1U << 20},             // ASIMDDP
};

}  // namespace

std::vector<std::string> arm64Features() {
  std::vector<std::string> features{"-sve", "-sme"};
  const uint64_t present = getauxval(AT_HWCAP);
  for (const auto& [name, capabilities] : kFeatures) {
    if ((present & capabilities) == capabilities) features.push_back(std::string("+") + name);
  }
  return features;
}

}  // namespace ingot::compiler
