// Each group makes the running totals of its own elements, by doubling strides.

#define GROUP 256

extern "C" __global__ void scan(const uint* values,
                                uint* totals) {
  uint i = blockIdx.x * blockDim.x + threadIdx.x;
  uint t = threadIdx.x;
  __shared__ uint partial[GROUP];
  uint total = values[i];
  for (uint stride = 1; stride < GROUP; stride *= 2) {
    partial[t] = total;
    __syncthreads();
    if (t >= stride) total += partial[t - stride];
    __syncthreads();
  }
  totals[i] = total;
}
