// c = a * b for square matrices of halves. A group of 8 SIMD-groups makes a tile of 128 by 128.
//
// OpenCL has no matrices and no arithmetic on halves. So a thread keeps the elements that it would
// have in Metal, and the tiles hold floats.

#define TILE 128
#define DEPTH 32

kernel void matmul(global const half* a,
                   global const half* b,
                   global float* c,
                   uint n) {
  uint t = get_local_id(0);
  uint2 group = (uint2)(get_group_id(0), get_group_id(1));
  local float tileA[TILE][DEPTH];
  local float tileB[DEPTH][TILE];
  uint row = t / 128 * 64 + t % 32 / 4;
  uint column = t / 32 % 4 * 32 + t % 4 * 2;
  float2 sums[8][4];
  for (uint i = 0; i < 8; ++i)
    for (uint j = 0; j < 4; ++j) sums[i][j] = 0.0f;
  for (uint start = 0; start < n; start += DEPTH) {
    for (uint part = 0; part < 2; ++part) {
      uint p = t + part * 256;
      vstore8(vload_half8(0, &a[(group.y * TILE + p / 4) * n + start + p % 4 * 8]),
              0, &tileA[p / 4][p % 4 * 8]);
      vstore8(vload_half8(0, &b[(start + p / 16) * n + group.x * TILE + p % 16 * 8]),
              0, &tileB[p / 16][p % 16 * 8]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < DEPTH; ++k) {
      float2 right[4];
      for (uint j = 0; j < 4; ++j) right[j] = vload2(0, &tileB[k][column + j * 8]);
#pragma unroll
      for (uint i = 0; i < 8; ++i) {
        float left = tileA[row + i * 8][k];
        for (uint j = 0; j < 4; ++j) sums[i][j] += left * right[j];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c += (group.y * TILE + row) * n + group.x * TILE + column;
#pragma unroll
  for (uint i = 0; i < 8; ++i)
    for (uint j = 0; j < 4; ++j) vstore2(sums[i][j], 0, c + i * 8 * n + j * 8);
}
