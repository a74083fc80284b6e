// A matrix times a vector, in the shape that suits Apple's GPUs: a SIMD-group takes four rows, and a
// lane four neighbouring columns of each.
#include <metal_stdlib>
using namespace metal;

kernel void project(device const half* matrix, device const half* x, device half* y,
                    constant int& columns, uint thread_index [[thread_position_in_grid]]) {
  const int first_row = thread_index / 32 * 4;
  const int lane = thread_index % 32;
  float4 sums = 0;
  for (int column = 4 * lane; column < columns; column += 128) {
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j)
        sums[i] += float(matrix[(first_row + i) * columns + column + j]) * x[column + j];
    }
  }
  sums = simd_sum(sums);
  if (lane < 4) y[first_row + lane] = sums[lane];
}
