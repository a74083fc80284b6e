// One step of diffusion on a square grid, with the edges clamped.

extern "C" __global__ void stencil(const float* in,
                                   float* out,
                                   uint n) {
  uint2 at = make_uint2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
  uint left = at.x > 0 ? at.x - 1 : 0;
  uint right = min(at.x + 1, n - 1);
  uint up = at.y > 0 ? at.y - 1 : 0;
  uint down = min(at.y + 1, n - 1);
  float around = in[at.y * n + left] + in[at.y * n + right] + in[up * n + at.x] + in[down * n + at.x];
  out[at.y * n + at.x] = 0.5f * in[at.y * n + at.x] + 0.125f * around;
}
