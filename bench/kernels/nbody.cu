// The pull of all bodies on each, through tiles in group memory. A body is x, y, z and its mass.

#define GROUP 256

extern "C" __global__ void nbody(const float4* bodies,
                                 float4* pulls,
                                 uint count,
                                 float softening) {
  uint i = blockIdx.x * blockDim.x + threadIdx.x;
  uint t = threadIdx.x;
  __shared__ float4 tile[GROUP];
  float4 position = bodies[i];
  float3 pull = {};
  for (uint start = 0; start < count; start += GROUP) {
    tile[t] = bodies[start + t];
    __syncthreads();
    for (uint j = 0; j < GROUP; ++j) {
      float4 other = tile[j];
      float3 d = {other.x - position.x, other.y - position.y, other.z - position.z};
      float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + softening);
      float strength = other.w * inverse * inverse * inverse;
      pull = {pull.x + d.x * strength, pull.y + d.y * strength, pull.z + d.z * strength};
    }
    __syncthreads();
  }
  pulls[i] = make_float4(pull.x, pull.y, pull.z, 0.0f);
}
