struct Pointers {
  device const float* from;
  device float* to;
};

kernel void follow(constant Pointers& p, uint i [[thread_position_in_grid]]) { p.to[i] += p.from[i]; }
