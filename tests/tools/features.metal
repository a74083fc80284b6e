// Kernels that between them use each feature whose instructions differ by generation of GPU.
#include <metal_stdlib>
using namespace metal;

template <class T>
T arithmetic(T x, T y) {
  return fma(x, y, x) / y + max(x, y) * min(x, -y) - abs(x) + clamp(x, T(0), T(1));
}

template <class T>
T functions(T x, T y) {
  return exp(x) + exp2(y) + log(x) + sin(x) * cos(y) + tanh(x) + sqrt(x) + rsqrt(y) + pow(x, y) +
         floor(x) + rint(y) + fract(x) + fmod(x, y) + precise::atan2(x, y);
}

kernel void floats(device float4* f, device half4* h, device bfloat4* b,
                   uint i [[thread_position_in_grid]]) {
  f[i] = arithmetic(f[i], f[i + 1]) + functions(f[i], f[i + 2]);
  h[i] = arithmetic(h[i], h[i + 1]) + half4(functions(float4(h[i]), f[i])) + exp(h[i]) + tanh(h[i]);
  b[i] = (b[i] + b[i + 1]) * b[i + 2] / b[i + 3] - select(b[i], -b[i], b[i] < b[i + 1]);
}

kernel void conversions(device long* l, device bfloat* b, device half* h, device uint* u,
                        uint i [[thread_position_in_grid]]) {
  b[i] = bfloat(l[i]) + bfloat(h[i]) + bfloat(u[i]);
  h[i] = half(b[i + 1]) + half(l[i + 1]);
  l[i] = long(b[i + 2]) + ulong(h[i + 2]) + short(b[i + 3]);
  u[i] = pack_float_to_srgb_unorm4x8(unpack_snorm4x8_to_float(u[i + 1]));
}

kernel void integers(device uint* u, device long* l, device char4* c, device short2* s,
                     uint i [[thread_position_in_grid]]) {
  u[i] = mulhi(u[i], i) + clz(u[i]) + popcount(u[i]) + rotate(u[i], i) + reverse_bits(u[i]) +
         extract_bits(u[i], i, 3) + u[i] / i + addsat(u[i], i);
  l[i] = mulhi(l[i], l[i + 1]) + l[i] % l[i + 2] + ctz(l[i]);
  c[i] = subsat(c[i], c[i + 1]) * absdiff(c[i], c[i + 2]).x;
  s[i] = max(s[i], s[i + 1]) + min(s[i], s[i + 2]) + s[i + 3];
}

kernel void atomics(device atomic_uint* u, device atomic_float* f, device atomic_ulong* l,
                    uint i [[thread_position_in_grid]]) {
  threadgroup atomic_int local;
  atomic_store_explicit(&local, 0, memory_order_relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
  uint expected = atomic_fetch_min_explicit(&local, i, memory_order_relaxed);
  atomic_compare_exchange_weak_explicit(u, &expected, i, memory_order_relaxed, memory_order_relaxed);
  atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst);
  atomic_fetch_add_explicit(f, atomic_exchange_explicit(u + 1, i, memory_order_relaxed),
                            memory_order_relaxed);
  atomic_max_explicit(l, atomic_load_explicit(u + 2, memory_order_relaxed), memory_order_relaxed);
}

kernel void lanes(device uint* u, device float* f, device half2* h,
                  uint i [[thread_position_in_grid]]) {
  u[i] = simd_sum(u[i]) + simd_max(int(u[i])) + simd_xor(u[i]) + simd_prefix_exclusive_sum(u[i]);
  for (uint round = 0; round < u[i]; ++round) {
    if (simd_any(f[i] > 1)) f[i] = simd_min(f[i]) + quad_sum(f[i]) + simd_broadcast_first(f[i]);
    h[i] = simd_shuffle_down(h[i], round) + half(simd_and(round));
  }
}

kernel void textures(texture2d<half> sampled, texture3d<float, access::read_write> volume, sampler s,
                     uint2 at [[thread_position_in_grid]]) {
  const float4 old = volume.read(uint3(at, 0));
  volume.write(old + float4(sampled.sample(s, float2(at)) + sampled.gather(s, old.xy)), uint3(at, 1));
}

kernel void stack(device int* tree, uint i [[thread_position_in_grid]]) {
  int local[40];
  for (int j = 0; j < 40; ++j) local[j] = tree[j + i];
  if (local[i % 40] < 0) __builtin_trap();
  tree[i] = local[tree[i] % 40];
}

kernel void matrices(device float* f, device half* h) {
  simdgroup_float8x8 a, sum(0);
  simdgroup_half8x8 b;
  for (int step = 0; step < 4; ++step) {
    simdgroup_load(a, f + 64 * step);
    simdgroup_load(b, h + 64 * step, 8, 0, true);
    simdgroup_multiply_accumulate(sum, a, a, sum);
    simdgroup_multiply(b, b, b);
    simdgroup_store(b, h);
  }
  simdgroup_store(sum, f);
}
