"""The library that Apple's compiler built for MLX, from its wheel for macOS."""

import collections
import importlib.util
import json
import multiprocessing
import os
import re
import statistics
import subprocess
import sys
import time
import warnings
import zipfile
from pathlib import Path

import ingot
import ml_dtypes
import numpy as np
import pytest
from conftest import run
from mlx_sources import FAMILIES

sys.path.append(str(Path(__file__).parents[1] / "apple"))
import metallib

ELEMENTS = 1 << 14
MOST_OF_A_FAMILY = 120
SCALARS = {
    "bool": np.bool_,
    "char": np.int8,
    "uchar": np.uint8,
    "short": np.int16,
    "ushort": np.uint16,
    "int": np.int32,
    "uint": np.uint32,
    "long": np.int64,
    "ulong": np.uint64,
    "half": np.float16,
    "bfloat": ml_dtypes.bfloat16,
    "float": np.float32,
}
# What an integer parameter is set to, by a part of its name. The rest are sizes.
PARAMETERS = {"ndim": 1, "swizzle": 0, "stride": 1, "tiles_": 1, "iterations": 2, "factor": 1}
SIZE = 64
# A GPU checks no bounds, so there these bytes around an array give a stray read its zeros.
PADDING = 1 << 22


@pytest.fixture(scope="module")
def package(folder):
    if not (folder / "mlx").exists():
        options = ["--no-deps", "--only-binary=:all:", "--platform", "macosx_14_0_arm64"]
        run(sys.executable, "-m", "pip", "download", "-qd", folder, *options, "mlx-metal==0.32.5")
        zipfile.ZipFile(next(folder.glob("mlx_metal-*.whl"))).extractall(folder)
    return folder / "mlx"


@pytest.fixture(scope="module")
def bitcode(package):
    return metallib.read((package / "lib/mlx.metallib").read_bytes())


def in_parallel(work, items):
    with multiprocessing.get_context("fork").Pool() as pool:
        return pool.starmap(work, items, chunksize=1)


def translate(path, names):
    """Returns the errors, and the seconds that opening and translating took."""
    os.environ["INGOT_CACHE_SIZE"] = "0"
    start = time.process_time()
    library = ingot.load(path)
    opened = time.process_time()
    errors = []
    for name in names:
        try:
            library[name]
        except ingot.Error as error:
            errors.append(str(error))
    return errors, opened - start, time.process_time() - opened


def test_every_function_translates(package, bitcode):
    path, names = package / "lib/mlx.metallib", list(bitcode)
    assert list(ingot.load(path)) == names
    errors, opening, reading = zip(
        *in_parallel(translate, [(path, names[part::8]) for part in range(8)]), strict=True
    )
    print(
        f"\n{len(names)} functions: {max(opening):.2f} s to open, {sum(reading):.0f} s to translate"
    )
    assert [error for part in errors for error in part] == []


def write_library(path, bitcode, names):
    path.write_bytes(metallib.write([(name, metallib.KERNEL, bitcode[name]) for name in names]))
    return path


def reflection_of(path, *flags):
    listing = json.loads(subprocess.check_output(["ingot", "inspect", "--json", *flags, path]))
    return {function["name"]: function for function in listing["functions"]}


def constants_for(function):
    return {each["name"]: 0 if each["dataType"] == "bool" else 4 for each in function["constants"]}


def generate_code(path, name, constants):
    """Returns the errors."""
    flags = [f"--constant={key}={value}" for key, value in constants.items()]
    runs = [
        subprocess.run(
            ["ingot", "assembly", path, name, f"--target={target}", *flags],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        for target in ["cpu", "sm_90"]
    ]
    return [f"{name}: {done.stderr}" for done in runs if done.returncode != 0]


def test_every_family_becomes_code_for_both_devices(bitcode, tmp_path):
    families = collections.defaultdict(list)
    for name in bitcode:
        families[re.sub(r"(_?(b?float|complex|u?int|bool|half)|_[A-Z]).*", "", name)].append(name)
    chosen = []
    for names in families.values():
        count = min(len(names), 2 + len(names) // 25)
        chosen += [names[i * len(names) // count] for i in range(count)]
    functions = reflection_of(write_library(tmp_path / "all.metallib", bitcode, chosen))
    jobs = [
        (write_library(tmp_path / f"{i}.metallib", bitcode, [name]), name, constants_for(function))
        for i, (name, function) in enumerate(functions.items())
    ]
    print(f"\n{len(chosen)} kernels of {len(families)} families")
    assert len(chosen) >= 1000
    assert [error for errors in in_parallel(generate_code, jobs) for error in errors] == []


def without_spellings(value):
    """The two compilers spell some types differently, as `complex64_t` and `complex_t`."""
    if isinstance(value, list):
        return [without_spellings(item) for item in value]
    if not isinstance(value, dict):
        return value
    ignored = {"name"} if "alignment" in value else {"imports", "constants"}
    return {key: without_spellings(item) for key, item in value.items() if key not in ignored}


def dtype_of(kind):
    if "members" in kind:
        members = kind["members"]
        return np.dtype(
            {
                "names": [member["name"] for member in members],
                "formats": [dtype_of(member["type"]) for member in members],
                "offsets": [member["offset"] for member in members],
                "itemsize": kind["size"],
            }
        )
    return np.dtype(SCALARS[kind["dataType"]])


def fill(array, name, is_parameter, random):
    if array.dtype.names:
        for member in array.dtype.names:
            fill(array[member], member, is_parameter, random)
    elif array.dtype.kind not in "iub":
        array[:] = random.uniform(-2, 2, array.shape)
    elif is_parameter:
        array[:] = next((value for part, value in PARAMETERS.items() if part in name), SIZE)
    else:
        array[:] = random.integers(0, 2 if array.dtype.kind == "b" else 100, array.shape)


def arguments_for(function):
    random = np.random.default_rng(1)
    arrays = {}
    for binding in function["bindings"]:
        name, kind = binding["name"], binding["type"]
        # MLX's integer vectors are strides.
        scalar = kind | {"dataType": kind["dataType"].rstrip("234")}
        arrays[name] = np.zeros(ELEMENTS, dtype_of(scalar))
        fill(arrays[name], name, binding["isConstant"], random)
    return arrays


def numbers_in(array):
    if array.dtype.names:
        return np.concatenate([numbers_in(array[name]) for name in array.dtype.names])
    return array


def agree(ours, apples):
    """The two optimisers fuse and round differently, so floats may differ in their last bits."""
    ours, apples = numbers_in(ours), numbers_in(apples)
    if ours.dtype.kind in "iub":
        return np.array_equal(ours, apples)
    tolerance = 8 * float(ml_dtypes.finfo(ours.dtype).eps)
    ours, apples = ours.astype(np.float64), apples.astype(np.float64)
    scale = np.median(np.abs(apples[np.isfinite(apples)]))
    return np.allclose(ours, apples, rtol=tolerance, atol=tolerance * scale, equal_nan=True)


def on_gpu(array):
    import torch

    memory = torch.zeros(array.nbytes + 2 * PADDING, dtype=torch.uint8, device="cuda")
    inside = memory[PADDING:-PADDING].copy_(torch.from_numpy(array.view(np.uint8)))
    scalars = {array.dtype[name] for name in array.dtype.names or []} or {array.dtype}
    return inside.view(getattr(torch, scalars.pop().name)) if len(scalars) == 1 else inside


def copy_from_gpu(tensor, dtype):
    import torch

    return tensor.view(torch.uint8).cpu().numpy().view(dtype)


def run_and_time(kernel, arrays, group_size, device):
    """Gives the arrays as one call leaves them, and the seconds that a call takes."""
    if device == "cuda":
        placed = {key: on_gpu(array) for key, array in arrays.items()}
        kernel(**placed, groups=1, group_size=group_size)
        outputs = {key: copy_from_gpu(placed[key], array.dtype) for key, array in arrays.items()}
    else:
        placed = arrays
        kernel(**placed, groups=1, group_size=group_size)
        outputs = {key: array.copy() for key, array in arrays.items()}
    timing = ingot.benchmark(kernel, **placed, groups=1, group_size=group_size, seconds=0.002)
    return outputs, timing.best.fastest


def compare_family(family, source, library, include, device):
    """Gives, for each kernel, what differs, whether it wrote anything, and the ratio of times."""
    warnings.simplefilter("ignore", ingot.KernelWarning)
    flags = ["-std=metal3.1", f"-I{include}"]
    our_reflection = reflection_of(source, "-fno-fast-math", *flags)
    libraries = ingot.load(source, flags=flags), ingot.load(library)
    results = {}
    for name, function in reflection_of(library).items():
        ours = our_reflection[name]
        differences = (
            [] if without_spellings(ours) == without_spellings(function) else ["reflection"]
        )
        # Apple's compiler keeps the constants of the whole source, used or not.
        if any(constant not in function["constants"] for constant in ours["constants"]):
            differences.append("constants")
        size = family.group_size or (function["maxTotalThreadsPerThreadgroup"],)
        outputs, times = [], []
        for each, described in zip(libraries, [ours, function], strict=True):
            kernel = each[name].with_constants(**constants_for(described))
            output, seconds = run_and_time(kernel, arguments_for(ours), size, device)
            outputs.append(output)
            times.append(seconds)
        differences += [key for key in output if not agree(outputs[0][key], outputs[1][key])]
        before = arguments_for(ours)
        wrote = any(before[key].tobytes() != outputs[1][key].tobytes() for key in before)
        results[name] = differences, wrote, times[1] / times[0]
    return results


# CUDA does not survive a fork, so this process must not start it.
def has_torch_and_gpu():
    probe = [sys.executable, "-c", "import torch; exit(not torch.cuda.is_available())"]
    return importlib.util.find_spec("torch") and subprocess.run(probe).returncode == 0


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_bitcode_and_source_agree(package, bitcode, tmp_path, device):
    if device == "cuda" and not has_torch_and_gpu():
        pytest.skip("this needs an NVIDIA GPU, and a PyTorch that can use it")
    jobs = []
    for i, family in enumerate(FAMILIES):
        names = [name for name in bitcode if family.instantiate(name)]
        assert names, family.pattern
        names = names[:: -(-len(names) // MOST_OF_A_FAMILY)]
        source = tmp_path / f"{i}.metal"
        source.write_text(family.source(names))
        library = write_library(tmp_path / f"{i}.metallib", bitcode, names)
        jobs.append((family, source, library, package / "include", device))
    results = {}
    print("\nkernels, and the time of Apple's bitcode over that of the source:")
    for family, own in zip(FAMILIES, in_parallel(compare_family, jobs), strict=True):
        ratio = statistics.geometric_mean(ratio for _, _, ratio in own.values())
        print(f"{len(own):5} {ratio:5.2f}  {family.instance.split('<')[0]}")
        results |= own
    assert {name: found for name, (found, _, _) in results.items() if found} == {}
    assert sum(wrote for _, wrote, _ in results.values()) >= 500
