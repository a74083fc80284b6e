// Does nothing, so that a run costs only its submission.

extern "C" __global__ void empty(uint* unused) {
}
