#include <metal_stdlib>
using namespace metal;

kernel void saxpy(device const float* x, device float* y, constant float& a,
                  uint i [[thread_position_in_grid]]) {
  y[i] += a * x[i];
}

template <class T>
kernel void copy(device const T* in, device T* out, uint i [[thread_position_in_grid]]) {
  out[i] = in[i];
}
#define COPY(T) template [[host_name("copy_" #T)]] kernel decltype(copy<T>) copy<T>;
COPY(bool) COPY(char) COPY(uchar) COPY(short) COPY(ushort) COPY(int) COPY(uint) COPY(long)
COPY(ulong) COPY(half) COPY(bfloat) COPY(float) COPY(float3)

struct Affine {
  uchar negates;
  float3 scale;
  int offset;
};

kernel void affine(constant Affine& map, device float3* points, uint i [[thread_position_in_grid]]) {
  points[i] = (map.negates ? -points[i] : points[i]) * map.scale + map.offset;
}

constant int stride [[function_constant(3)]];

kernel void places(device int* out, uint2 at [[thread_position_in_grid]],
                   uint2 grid [[threads_per_grid]], uint2 group [[threadgroup_position_in_grid]]) {
  out[at.y * grid.x + at.x] = group.y * stride + group.x;
}

kernel void reverse(device int* values, threadgroup int* tile, uint i [[thread_index_in_threadgroup]],
                    uint size [[threads_per_threadgroup]]) {
  tile[i] = values[i];
#ifndef RACES
  threadgroup_barrier(mem_flags::mem_threadgroup);
#endif
  values[i] = tile[size - 1 - i];
}
