// c = a * b for square matrices of halves. A group of 8 SIMD-groups makes a tile of 128 by 128.
#include <metal_stdlib>
using namespace metal;

#define TILE 128
#define DEPTH 32
#define PAD 8
#ifndef ELEMENT
#define ELEMENT half
#endif

kernel void matmul(device const ELEMENT* a [[buffer(0)]],
                   device const ELEMENT* b [[buffer(1)]],
                   device float* c [[buffer(2)]],
                   constant uint& n [[buffer(3)]],
                   uint t [[thread_index_in_threadgroup]],
                   uint2 group [[threadgroup_position_in_grid]]) {
  alignas(16) threadgroup ELEMENT tileA[TILE][DEPTH + PAD];
  alignas(16) threadgroup ELEMENT tileB[DEPTH][TILE + PAD];
  uint row = t / 128 * 64;
  uint column = t / 32 % 4 * 32;
  simdgroup_float8x8 sums[8][4];
  for (uint i = 0; i < 8; ++i)
    for (uint j = 0; j < 4; ++j) sums[i][j] = make_filled_simdgroup_matrix<float, 8>(0.0f);
  for (uint start = 0; start < n; start += DEPTH) {
    for (uint part = 0; part < 2; ++part) {
      uint p = t + part * 256;
      *(threadgroup uint4*)&tileA[p / 4][p % 4 * 8] =
          *(device const uint4*)&a[(group.y * TILE + p / 4) * n + start + p % 4 * 8];
      *(threadgroup uint4*)&tileB[p / 16][p % 16 * 8] =
          *(device const uint4*)&b[(start + p / 16) * n + group.x * TILE + p % 16 * 8];
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
#pragma unroll
    for (uint k = 0; k < DEPTH; k += 8) {
      simdgroup_matrix<ELEMENT, 8, 8> left, right[4];
      for (uint j = 0; j < 4; ++j) simdgroup_load(right[j], &tileB[k][column + j * 8], TILE + PAD);
#pragma unroll
      for (uint i = 0; i < 8; ++i) {
        simdgroup_load(left, &tileA[row + i * 8][k], DEPTH + PAD);
        for (uint j = 0; j < 4; ++j) simdgroup_multiply_accumulate(sums[i][j], left, right[j], sums[i][j]);
      }
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }
  c += (group.y * TILE + row) * n + group.x * TILE + column;
#pragma unroll
  for (uint i = 0; i < 8; ++i)
    for (uint j = 0; j < 4; ++j) simdgroup_store(sums[i][j], c + i * 8 * n + j * 8, n);
}
