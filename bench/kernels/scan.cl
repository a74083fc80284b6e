// Each group makes the running totals of its own elements, by doubling strides.

#define GROUP 256

kernel void scan(global const uint* values,
                 global uint* totals) {
  uint i = get_global_id(0);
  uint t = get_local_id(0);
  local uint partial[GROUP];
  uint total = values[i];
  for (uint stride = 1; stride < GROUP; stride *= 2) {
    partial[t] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t >= stride) total += partial[t - stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  totals[i] = total;
}
