kernel void advance(device const float* x, device float* y, uint i [[thread_position_in_grid]]) {
  y[i] += x[i] + 0.37f;
}
