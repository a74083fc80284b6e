// y = w * x for 4-bit weights, one group to a row.

#define GROUP 32

// 32 weights, each scale * (nibble - 8). The low nibbles are the first 16.
typedef struct {
  float scale;
  unsigned char nibbles[16];
} Block;

extern "C" __global__ void matvec4(const Block* weights,
                                   const float* x,
                                   float* y,
                                   uint blocksPerRow) {
  uint t = threadIdx.x;
  uint row = blockIdx.x;
  __shared__ float partial[GROUP];
  float sum = 0.0f;
  for (uint b = t; b < blocksPerRow; b += GROUP) {
    const Block* block = weights + row * blocksPerRow + b;
    float product = 0.0f;
    for (uint j = 0; j < 16; ++j) {
      int pair = block->nibbles[j];
      product += ((pair & 15) - 8) * x[b * 32 + j];
      product += ((pair >> 4) - 8) * x[b * 32 + j + 16];
    }
    sum += block->scale * product;
  }
  partial[t] = sum;
  __syncthreads();
  for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0) y[row] = partial[0];
}
