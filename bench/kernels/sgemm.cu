// c = a * b for square matrices, through tiles in group memory.

#define TILE 16

extern "C" __global__ void sgemm(const float* a,
                                 const float* b,
                                 float* c,
                                 uint n) {
  uint2 at = make_uint2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
  uint2 t = make_uint2(threadIdx.x, threadIdx.y);
  __shared__ float tileA[TILE][TILE];
  __shared__ float tileB[TILE][TILE];
  float sum = 0.0f;
  for (uint start = 0; start < n; start += TILE) {
    tileA[t.y][t.x] = a[at.y * n + start + t.x];
    tileB[t.y][t.x] = b[(start + t.y) * n + at.x];
    __syncthreads();
    for (uint k = 0; k < TILE; ++k) sum += tileA[t.y][k] * tileB[k][t.x];
    __syncthreads();
  }
  c[at.y * n + at.x] = sum;
}
