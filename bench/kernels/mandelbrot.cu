// Escape times over the square from -2 - 1.5i to 1 + 1.5i, one pixel a thread.

extern "C" __global__ void mandelbrot(uint* counts,
                                      uint side,
                                      uint limit) {
  uint2 at = make_uint2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
  float cx = 3.0f * at.x / side - 2.0f;
  float cy = 3.0f * at.y / side - 1.5f;
  float x = 0.0f;
  float y = 0.0f;
  uint count = 0;
  while (count < limit && x * x + y * y <= 4.0f) {
    float next = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next;
    ++count;
  }
  counts[at.y * side + at.x] = count;
}
