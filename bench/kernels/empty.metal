// Does nothing, so that a run costs only its submission.
#include <metal_stdlib>
using namespace metal;

kernel void empty(device uint* unused [[buffer(0)]]) {
}
