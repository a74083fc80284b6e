// Each group sums its own elements, as a tree in group memory.

#define GROUP 256

extern "C" __global__ void reduction(const float* values,
                                     float* sums) {
  uint i = blockIdx.x * blockDim.x + threadIdx.x;
  uint t = threadIdx.x;
  uint group = blockIdx.x;
  __shared__ float partial[GROUP];
  partial[t] = values[i];
  __syncthreads();
  for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0) sums[group] = partial[0];
}
