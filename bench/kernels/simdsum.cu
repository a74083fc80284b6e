// Each group sums its own elements: first each SIMD-group, and then one of them their sums.

#define GROUP 256

__device__ float simd_sum(float value) {
  for (int bit = 16; bit > 0; bit /= 2) value += __shfl_xor_sync(~0u, value, bit);
  return value;
}

extern "C" __global__ void simdsum(const float* values,
                                   float* sums) {
  uint i = blockIdx.x * blockDim.x + threadIdx.x;
  uint lane = threadIdx.x % 32;
  uint simdGroup = threadIdx.x / 32;
  uint group = blockIdx.x;
  __shared__ float partial[GROUP / 32];
  float sum = simd_sum(values[i]);
  if (lane == 0) partial[simdGroup] = sum;
  __syncthreads();
  if (simdGroup != 0) return;
  sum = simd_sum(lane < GROUP / 32 ? partial[lane] : 0.0f);
  if (lane == 0) sums[group] = sum;
}
