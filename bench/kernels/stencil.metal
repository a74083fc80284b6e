// One step of diffusion on a square grid, with the edges clamped.
#include <metal_stdlib>
using namespace metal;

kernel void stencil(device const float* in [[buffer(0)]],
                    device float* out [[buffer(1)]],
                    constant uint& n [[buffer(2)]],
                    uint2 at [[thread_position_in_grid]]) {
  uint left = at.x > 0 ? at.x - 1 : 0;
  uint right = min(at.x + 1, n - 1);
  uint up = at.y > 0 ? at.y - 1 : 0;
  uint down = min(at.y + 1, n - 1);
  float around = in[at.y * n + left] + in[at.y * n + right] + in[up * n + at.x] + in[down * n + at.x];
  out[at.y * n + at.x] = 0.5f * in[at.y * n + at.x] + 0.125f * around;
}
