// y = a * x + y, one element a thread.

extern "C" __global__ void saxpy(const float* x,
                                 float* y,
                                 float a) {
  uint i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = a * x[i] + y[i];
}
