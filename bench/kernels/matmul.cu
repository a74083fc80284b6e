// c = a * b for square matrices of halves. A group of 8 SIMD-groups makes a tile of 128 by 128.
// CUDA's matrices are 16 by 16.
#include <mma.h>
using namespace nvcuda::wmma;

#define TILE 128
#define DEPTH 32
#define PAD 8

extern "C" __global__ void matmul(const half* a,
                                  const half* b,
                                  float* c,
                                  uint n) {
  uint t = threadIdx.x;
  uint2 group = make_uint2(blockIdx.x, blockIdx.y);
  alignas(32) __shared__ half tileA[TILE][DEPTH + PAD];
  alignas(32) __shared__ half tileB[DEPTH][TILE + PAD];
  uint row = t / 128 * 64;
  uint column = t / 32 % 4 * 32;
  fragment<accumulator, 16, 16, 16, float> sums[4][2];
  for (uint i = 0; i < 4; ++i)
    for (uint j = 0; j < 2; ++j) fill_fragment(sums[i][j], 0.0f);
  for (uint start = 0; start < n; start += DEPTH) {
    for (uint part = 0; part < 2; ++part) {
      uint p = t + part * 256;
      *(uint4*)&tileA[p / 4][p % 4 * 8] =
          *(const uint4*)&a[(group.y * TILE + p / 4) * n + start + p % 4 * 8];
      *(uint4*)&tileB[p / 16][p % 16 * 8] =
          *(const uint4*)&b[(start + p / 16) * n + group.x * TILE + p % 16 * 8];
    }
    __syncthreads();
#pragma unroll
    for (uint k = 0; k < DEPTH; k += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> left;
      fragment<matrix_b, 16, 16, 16, half, row_major> right[2];
      for (uint j = 0; j < 2; ++j) load_matrix_sync(right[j], &tileB[k][column + j * 16], TILE + PAD);
#pragma unroll
      for (uint i = 0; i < 4; ++i) {
        load_matrix_sync(left, &tileA[row + i * 16][k], DEPTH + PAD);
        for (uint j = 0; j < 2; ++j) mma_sync(sums[i][j], left, right[j], sums[i][j]);
      }
    }
    __syncthreads();
  }
  c += (group.y * TILE + row) * n + group.x * TILE + column;
#pragma unroll
  for (uint i = 0; i < 4; ++i)
    for (uint j = 0; j < 2; ++j) store_matrix_sync(c + i * 16 * n + j * 16, sums[i][j], n, mem_row_major);
}
