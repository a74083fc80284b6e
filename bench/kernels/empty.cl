// Does nothing, so that a run costs only its submission.

kernel void empty(global uint* unused) {
}
