#include "backends/cpu/reference/collectives.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "abi/reduction.hpp"

namespace ingot::cpu {
namespace {

using abi::Collective;
using abi::Reduction;
using Lanes = std::span<abi::ReferenceThread* const>;

uint32_t combine(Reduction reduction, uint32_t a, uint32_t b) {
  switch (reduction) {
    case Reduction::Add: return a + b;
    case Reduction::Multiply: return a * b;
    case Reduction::Min: return std::min(int32_t(a), int32_t(b));
    case Reduction::Max: return std::max(int32_t(a), int32_t(b));
    case Reduction::UnsignedMin: return std::min(a, b);
    case Reduction::UnsignedMax: return std::max(a, b);
    case Reduction::And: return a & b;
    case Reduction::Or: return a | b;
    default: return a ^ b;
  }
}

float combine(Reduction reduction, float a, float b) {
  switch (reduction) {
    case Reduction::Add: return a + b;
    case Reduction::Multiply: return a * b;
    case Reduction::Min: return std::fmin(a, b);
    default: return std::fmax(a, b);
  }
}

template <class T>
void reduce(Lanes lanes) {
  const auto reduction = static_cast<Reduction>(lanes[0]->operands[0]);
  auto total = std::bit_cast<T>(lanes[0]->operands[1]);
  for (const auto* lane : lanes.subspan(1)) {
    total = combine(reduction, total, std::bit_cast<T>(lane->operands[1]));
  }
  for (auto* lane : lanes) lane->results[0] = std::bit_cast<uint32_t>(total);
}

template <class T>
void scan(Lanes lanes) {
  const auto reduction = static_cast<Reduction>(lanes[0]->operands[0]);
  T total = reduction == Reduction::Multiply ? 1 : 0;
  for (auto* lane : lanes) {
    lane->results[0] = std::bit_cast<uint32_t>(total);
    total = combine(reduction, total, std::bit_cast<T>(lane->operands[1]));
  }
}

void ballot(Lanes lanes) {
  uint32_t votes = 0;
  for (const auto* lane : lanes) votes |= lane->operands[0] << lane->lane;
  for (auto* lane : lanes) lane->results[0] = votes;
}

void shuffle(Lanes lanes) {
  std::array<uint32_t, abi::kSimdWidth> values{};
  for (const auto* lane : lanes) values[lane->lane] = lane->operands[0];
  for (auto* lane : lanes) lane->results[0] = values[lane->operands[1] % abi::kSimdWidth];
}

void multiplyMatrices(Lanes lanes) {
  const auto rowOf = [](uint32_t lane) { return (lane >> 4 & 1) * 4 + (lane >> 1 & 3); };
  const auto columnOf = [](uint32_t lane) { return (lane >> 3 & 1) * 4 + (lane & 1) * 2; };
  std::array<std::array<float, 8>, 8> a{};
  std::array<std::array<float, 8>, 8> b{};
  for (const auto* lane : lanes) {
    for (unsigned i = 0; i < 2; ++i) {
      a[rowOf(lane->lane)][columnOf(lane->lane) + i] = std::bit_cast<float>(lane->operands[i]);
      b[rowOf(lane->lane)][columnOf(lane->lane) + i] = std::bit_cast<float>(lane->operands[2 + i]);
    }
  }
  for (auto* lane : lanes) {
    for (unsigned i = 0; i < 2; ++i) {
      auto sum = std::bit_cast<float>(lane->operands[4 + i]);
      for (unsigned k = 0; k < 8; ++k) {
        sum = std::fma(a[rowOf(lane->lane)][k], b[k][columnOf(lane->lane) + i], sum);
      }
      lane->results[i] = std::bit_cast<uint32_t>(sum);
    }
  }
}

}  // namespace

void performCollective(Lanes lanes) {
  switch (lanes[0]->collective) {
    case Collective::Barrier:
    case Collective::SimdBarrier:
    case Collective::Yield: break;
    case Collective::Ballot: ballot(lanes); break;
    case Collective::Shuffle: shuffle(lanes); break;
    case Collective::ReduceInt: reduce<uint32_t>(lanes); break;
    case Collective::ReduceFloat: reduce<float>(lanes); break;
    case Collective::ScanInt: scan<uint32_t>(lanes); break;
    case Collective::ScanFloat: scan<float>(lanes); break;
    case Collective::MatrixMultiply: multiplyMatrices(lanes); break;
  }
}

}  // namespace ingot::cpu
