// A square matrix, through padded tiles in group memory. A thread moves four elements.

#define TILE 32
#define ROWS 8

extern "C" __global__ void transpose(const float* in,
                                     float* out,
                                     uint n) {
  uint2 t = make_uint2(threadIdx.x, threadIdx.y);
  uint2 group = make_uint2(blockIdx.x, blockIdx.y);
  __shared__ float tile[TILE][TILE + 1];
  for (uint j = 0; j < TILE; j += ROWS)
    tile[t.y + j][t.x] = in[(group.y * TILE + t.y + j) * n + group.x * TILE + t.x];
  __syncthreads();
  for (uint j = 0; j < TILE; j += ROWS)
    out[(group.x * TILE + t.y + j) * n + group.y * TILE + t.x] = tile[t.x][t.y + j];
}
