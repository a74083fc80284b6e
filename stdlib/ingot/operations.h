// The operations that each target provides. src/compiler/ir/intrinsics.hpp defines them.
#pragma once

#include <ingot/scalars.h>

namespace __ingot {

enum class reduction : uint { add, multiply, min, max, unsigned_min, unsigned_max, all, any, odd };

enum class note : uint {
  unordered_memory,
  bad_texel_read,
  bad_texel_write,
  large_tanh,
  fence,
  assertion
};

namespace op {

void note(note, bool applies, uint = 0, ulong = 0, ulong = 0) asm("ingot.note");
bool is_validated() asm("ingot.is_validated");

device uint* log() asm("ingot.log");
uint simdgroup() asm("ingot.simdgroup");
uint lane() asm("ingot.lane");
void barrier() asm("ingot.barrier");
void simd_barrier() asm("ingot.simd.barrier");
uint ballot(bool) asm("ingot.simd.ballot");
uint shuffle(uint value, uint lane) asm("ingot.simd.shuffle");
uint reduce(reduction, uint) asm("ingot.simd.reduce.i32");
float reduce(reduction, float) asm("ingot.simd.reduce.f32");
uint scan(reduction, uint) asm("ingot.simd.scan.i32");
float scan(reduction, float) asm("ingot.simd.scan.f32");

// A complex number is the one C type that is returned as {float, float}.
_Complex float matrix_multiply(float a0, float a1, float b0, float b1, float c0,
                               float c1) asm("ingot.simd.matrix_multiply");

bool tile_product(int rows, int columns, int simdgroups, int groups_across, int flags,
                  const device void* left, long left_stride, int left_lines,
                  const device void* right, long right_stride, int right_lines, int depth,
                  float* sums) asm("ingot.tile_product");

bool has_vector_lanes() asm("ingot.has_vector_lanes");

bool has_special_functions() asm("ingot.has_special_functions");
float special_exp2(float) asm("ingot.special.exp2");
float special_log2(float) asm("ingot.special.log2");
float special_sin(float) asm("ingot.special.sin");
float special_cos(float) asm("ingot.special.cos");
float special_rsqrt(float) asm("ingot.special.rsqrt");

}  // namespace op
}  // namespace __ingot
