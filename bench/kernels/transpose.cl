// A square matrix, through padded tiles in group memory. A thread moves four elements.

#define TILE 32
#define ROWS 8

kernel void transpose(global const float* in,
                      global float* out,
                      uint n) {
  uint2 t = (uint2)(get_local_id(0), get_local_id(1));
  uint2 group = (uint2)(get_group_id(0), get_group_id(1));
  local float tile[TILE][TILE + 1];
  for (uint j = 0; j < TILE; j += ROWS)
    tile[t.y + j][t.x] = in[(group.y * TILE + t.y + j) * n + group.x * TILE + t.x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint j = 0; j < TILE; j += ROWS)
    out[(group.x * TILE + t.y + j) * n + group.y * TILE + t.x] = tile[t.x][t.y + j];
}
