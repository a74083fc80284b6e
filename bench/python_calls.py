"""The host's time for one small call from Python, beside NumPy's, PyTorch's and Triton's."""

import importlib
import importlib.util
import timeit
from collections.abc import Callable
from typing import Any

import ingot
import numpy as np

SOURCE = """
kernel void saxpy(device const float* x, device float* y, constant float& a,
                  uint i [[thread_position_in_grid]]) {
  y[i] += a * x[i];
}
"""
LENGTH = 32
CALLS = 2000


def microseconds(call: Callable[[], object], settle: Callable[[], object]) -> float:
    call()
    return min(timeit.repeat(call, settle, number=CALLS, repeat=25)) / CALLS * 1e6


def compare(
    title: str, calls: dict[str, Callable[[], object]], settle: Callable[[], object] = lambda: None
) -> None:
    """The first call is the peer."""
    times = {name: microseconds(call, settle) for name, call in calls.items()}
    peer = next(iter(times.values()))
    print(title)
    for name, time in times.items():
        print(f"  {name:<28}{time:8.2f} us{time / peer:8.2f} x")


def ingot_calls(x: Any, y: Any) -> dict[str, Callable[[], object]]:
    checked = ingot.compile_shader(SOURCE)
    unchecked = ingot.compile_shader(SOURCE, bounds_checks=False)
    return {
        "ingot": lambda: checked.saxpy(x, y, a=2, threads=LENGTH, group_size=LENGTH),
        "ingot, no bounds checks": lambda: unchecked.saxpy(
            x, y, a=2, threads=LENGTH, group_size=LENGTH
        ),
    }


def compare_on_gpu(torch: Any) -> None:
    # Triton looks a kernel's names up among its globals.
    global tl
    triton, tl = importlib.import_module("triton"), importlib.import_module("triton.language")

    # Triton compiles annotations too.
    def saxpy(x, y, a):  # type: ignore[no-untyped-def]
        i = tl.arange(0, 32)
        tl.store(y + i, tl.load(y + i) + a * tl.load(x + i))

    x, y = torch.zeros(2, LENGTH, device="cuda")
    launch = triton.jit(saxpy)[(1,)]
    peer = {"Triton": lambda: launch(x, y, 2.0)}
    compare("PyTorch tensors on the GPU", peer | ingot_calls(x, y), torch.cuda.synchronize)


def main() -> None:
    x, y = np.zeros((2, LENGTH), np.float32)
    compare("NumPy arrays", {"NumPy": lambda: np.add(y, 2 * x, out=y)} | ingot_calls(x, y))
    if not importlib.util.find_spec("torch"):
        print("PyTorch is not installed, so tensors are not measured")
        return
    torch = importlib.import_module("torch")
    a, b = torch.zeros(2, LENGTH)
    compare("PyTorch tensors", {"PyTorch": lambda: b.add_(a, alpha=2)} | ingot_calls(a, b))
    if torch.cuda.is_available():
        compare_on_gpu(torch)
    else:
        print("PyTorch has no GPU, so Triton is not measured")


tl: Any = None

if __name__ == "__main__":
    main()
