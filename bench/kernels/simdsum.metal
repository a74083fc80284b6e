// Each group sums its own elements: first each SIMD-group, and then one of them their sums.
#include <metal_stdlib>
using namespace metal;

#define GROUP 256

kernel void simdsum(device const float* values [[buffer(0)]],
                    device float* sums [[buffer(1)]],
                    uint i [[thread_position_in_grid]],
                    uint lane [[thread_index_in_simdgroup]],
                    uint simdGroup [[simdgroup_index_in_threadgroup]],
                    uint group [[threadgroup_position_in_grid]]) {
  threadgroup float partial[GROUP / 32];
  float sum = simd_sum(values[i]);
  if (lane == 0) partial[simdGroup] = sum;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  if (simdGroup != 0) return;
  sum = simd_sum(lane < GROUP / 32 ? partial[lane] : 0.0f);
  if (lane == 0) sums[group] = sum;
}
