// One group to a row.
#include <float.h>

#define GROUP 256

extern "C" __global__ void softmax(const float* logits,
                                   float* result,
                                   uint columns) {
  uint t = threadIdx.x;
  uint row = blockIdx.x;
  __shared__ float partial[GROUP];
  const float* in = logits + row * columns;
  float* out = result + row * columns;

  float largest = -FLT_MAX;
  for (uint i = t; i < columns; i += GROUP) largest = fmaxf(largest, in[i]);
  partial[t] = largest;
  __syncthreads();
  for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] = fmaxf(partial[t], partial[t + stride]);
    __syncthreads();
  }
  largest = partial[0];
  __syncthreads();

  float sum = 0.0f;
  for (uint i = t; i < columns; i += GROUP) {
    float e = expf(in[i] - largest);
    out[i] = e;
    sum += e;
  }
  partial[t] = sum;
  __syncthreads();
  for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }

  float scale = 1.0f / partial[0];
  for (uint i = t; i < columns; i += GROUP) out[i] *= scale;
}
