#include "compiler/nvptx/memory/banks/bank_model.hpp"

#include <algorithm>

#include "abi/ptx_entry.hpp"

namespace ingot::compiler::nvptx {

namespace {

constexpr uint32_t kWordBytes = 4;
constexpr uint32_t kBanks = abi::kBankLineBytes / kWordBytes;

constexpr size_t kMostTerms = 3;
constexpr uint32_t kLongestShift = 12;

// A term is two instructions, and four of those issue in a cycle.
constexpr double kCyclesOfTerm = 0.5;

// The addresses are only a sample, so a small gain may well be a loss.
constexpr double kMostCyclesLeft = 0.7;

// Wide accesses go a line's worth of lanes at a time.
uint32_t cyclesOf(const WarpAccess& access, const Swizzle& swizzle) {
  const uint32_t lanesAtOnce = abi::kBankLineBytes / std::max(access.bytes, kWordBytes);
  uint32_t cycles = 0;
  for (uint32_t first = 0; first < abi::kSimdWidth; first += lanesAtOnce) {
    llvm::SmallVector<uint32_t, abi::kSimdWidth> words;
    std::array<uint32_t, kBanks> wordsInBank{};
    for (const uint32_t address : llvm::ArrayRef(access.addresses).slice(first, lanesAtOnce)) {
      const uint32_t word = swizzle(address) / kWordBytes;
      if (llvm::is_contained(words, word)) continue;
      words.push_back(word);
      ++wordsInBank[word % kBanks];
    }
    cycles += std::ranges::max(wordsInBank);
  }
  return cycles;
}

double cyclesOf(llvm::ArrayRef<WarpAccess> accesses, const Swizzle& swizzle) {
  const double ofTerms = kCyclesOfTerm * static_cast<double>(swizzle.terms.size());
  double cycles = 0;
  for (const WarpAccess& access : accesses)
    cycles +=
        access.frequency * (cyclesOf(access, swizzle) + (access.hasFixedAddress ? 0 : ofTerms));
  return cycles;
}

Swizzle withBestTerm(llvm::ArrayRef<WarpAccess> accesses, const Swizzle& swizzle,
                     uint32_t granule) {
  Swizzle best = swizzle;
  double fewest = cyclesOf(accesses, best);
  for (uint32_t shift = 1; shift <= kLongestShift; ++shift) {
    for (uint32_t mask = granule; mask < abi::kBankLineBytes; mask += granule) {
      if ((mask << shift) % abi::kBankLineBytes != 0) continue;
      Swizzle longer = swizzle;
      longer.terms.push_back({shift, mask});
      if (const double cycles = cyclesOf(accesses, longer); cycles < fewest) {
        fewest = cycles;
        best = longer;
      }
    }
  }
  return best;
}

}  // namespace

uint32_t Swizzle::operator()(uint32_t address) const {
  uint32_t flipped = 0;
  for (const auto& [shift, mask] : terms) flipped ^= address >> shift & mask;
  return address ^ flipped;
}

Swizzle chooseSwizzle(llvm::ArrayRef<WarpAccess> accesses) {
  uint32_t granule = kWordBytes;
  double withoutConflicts = 0;
  for (const WarpAccess& access : accesses) {
    granule = std::max(granule, access.bytes);
    withoutConflicts += access.frequency * std::max(access.bytes / kWordBytes, 1U);
  }
  const double wanted = kMostCyclesLeft * cyclesOf(accesses, {});
  if (withoutConflicts >= wanted) return {};
  Swizzle swizzle;
  for (size_t term = 0; term < kMostTerms && swizzle.terms.size() == term; ++term)
    swizzle = withBestTerm(accesses, swizzle, granule);
  return cyclesOf(accesses, swizzle) <= wanted ? swizzle : Swizzle{};
}

}  // namespace ingot::compiler::nvptx
