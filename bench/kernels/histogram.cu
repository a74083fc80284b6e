// Each group counts bytes in group memory, then adds its counts to the total.

#define BINS 256

extern "C" __global__ void histogram(const unsigned char* bytes,
                                     uint* totals,
                                     uint size) {
  uint first = blockIdx.x * blockDim.x + threadIdx.x;
  uint threads = gridDim.x * blockDim.x;
  uint t = threadIdx.x;
  __shared__ uint bins[BINS];
  bins[t] = 0;
  __syncthreads();
  for (uint i = first; i < size; i += threads) {
    atomicAdd(&bins[bytes[i]], 1);
  }
  __syncthreads();
  uint count = bins[t];
  atomicAdd(&totals[t], count);
}
