#include "support/processor/differing_bytes.hpp"

#if defined(__x86_64__)
#include <immintrin.h>

namespace ingot {
namespace {

[[gnu::target("avx512bw")]] void storeWithAvx512(std::span<std::byte> target,
                                                 const std::byte* before, const std::byte* after) {
  for (size_t at = 0; at < target.size(); at += sizeof(__m512i)) {
    const size_t left = target.size() - at;
    const __mmask64 inside = left < sizeof(__m512i) ? (__mmask64{1} << left) - 1 : ~__mmask64{0};
    const __m512i old = _mm512_maskz_loadu_epi8(inside, before + at);
    const __m512i fresh = _mm512_maskz_loadu_epi8(inside, after + at);
    _mm512_mask_storeu_epi8(&target[at], _mm512_cmpneq_epi8_mask(old, fresh), fresh);
  }
}

}  // namespace

bool storeDifferingBytesByMask(std::span<std::byte> target, const std::byte* before,
                               const std::byte* after) {
  if (!__builtin_cpu_supports("avx512bw")) return false;
  storeWithAvx512(target, before, after);
  return true;
}

}  // namespace ingot
#else
bool ingot::storeDifferingBytesByMask(std::span<std::byte> /*target*/, const std::byte* /*before*/,
                                      const std::byte* /*after*/) {
  return false;
}
#endif
