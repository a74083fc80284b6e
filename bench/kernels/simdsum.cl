// Each group sums its own elements: first each SIMD-group, and then one of them their sums.

#define GROUP 256

#ifdef cl_intel_required_subgroup_size
__attribute__((intel_reqd_sub_group_size(32)))
#endif
kernel void simdsum(global const float* values,
                    global float* sums) {
  uint i = get_global_id(0);
  uint lane = get_local_id(0) % 32;
  uint simdGroup = get_local_id(0) / 32;
  uint group = get_group_id(0);
#ifdef cl_intel_required_subgroup_size
  local float partial[GROUP / 32];
  float sum = sub_group_reduce_add(values[i]);
  if (lane == 0) partial[simdGroup] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (simdGroup != 0) return;
  sum = sub_group_reduce_add(lane < GROUP / 32 ? partial[lane] : 0.0f);
  if (lane == 0) sums[group] = sum;
#else
  // With no sub-groups of 32, one thread sums them all, which is the quickest way on a CPU.
  local float partial[GROUP];
  partial[get_local_id(0)] = values[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (simdGroup != 0 || lane != 0) return;
  float sum = 0.0f;
  for (uint t = 0; t < GROUP; ++t) sum += partial[t];
  sums[group] = sum;
#endif
}
