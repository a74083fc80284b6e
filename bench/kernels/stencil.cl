// One step of diffusion on a square grid, with the edges clamped.

kernel void stencil(global const float* in,
                    global float* out,
                    uint n) {
  uint2 at = (uint2)(get_global_id(0), get_global_id(1));
  uint left = at.x > 0 ? at.x - 1 : 0;
  uint right = min(at.x + 1, n - 1);
  uint up = at.y > 0 ? at.y - 1 : 0;
  uint down = min(at.y + 1, n - 1);
  float around = in[at.y * n + left] + in[at.y * n + right] + in[up * n + at.x] + in[down * n + at.x];
  out[at.y * n + at.x] = 0.5f * in[at.y * n + at.x] + 0.125f * around;
}
