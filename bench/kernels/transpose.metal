// A square matrix, through padded tiles in group memory. A thread moves four elements.
#include <metal_stdlib>
using namespace metal;

#define TILE 32
#define ROWS 8

kernel void transpose(device const float* in [[buffer(0)]],
                      device float* out [[buffer(1)]],
                      constant uint& n [[buffer(2)]],
                      uint2 t [[thread_position_in_threadgroup]],
                      uint2 group [[threadgroup_position_in_grid]]) {
  threadgroup float tile[TILE][TILE + 1];
  for (uint j = 0; j < TILE; j += ROWS)
    tile[t.y + j][t.x] = in[(group.y * TILE + t.y + j) * n + group.x * TILE + t.x];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint j = 0; j < TILE; j += ROWS)
    out[(group.x * TILE + t.y + j) * n + group.y * TILE + t.x] = tile[t.x][t.y + j];
}
