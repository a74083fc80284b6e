// Each group makes the running totals of its own elements, by doubling strides.
#include <metal_stdlib>
using namespace metal;

#define GROUP 256

kernel void scan(device const uint* values [[buffer(0)]],
                 device uint* totals [[buffer(1)]],
                 uint i [[thread_position_in_grid]],
                 uint t [[thread_position_in_threadgroup]]) {
  threadgroup uint partial[GROUP];
  uint total = values[i];
  for (uint stride = 1; stride < GROUP; stride *= 2) {
    partial[t] = total;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (t >= stride) total += partial[t - stride];
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }
  totals[i] = total;
}
