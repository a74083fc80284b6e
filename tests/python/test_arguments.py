"""What a call takes, and what it refuses."""

import array
import collections
import ctypes
import dataclasses
import inspect

import ingot
import ml_dtypes
import numpy as np
import pytest

INTEGERS = {
    "char": np.int8,
    "uchar": np.uint8,
    "short": np.int16,
    "ushort": np.uint16,
    "int": np.int32,
    "uint": np.uint32,
    "long": np.int64,
    "ulong": np.uint64,
}
PARTICLE = np.dtype(
    {
        "names": ["position", "flags", "is_alive"],
        "formats": ["2f4", "2u2", "?"],
        "offsets": [0, 8, 12],
        "itemsize": 16,
    }
)


def floats(*shape):
    return np.zeros(shape, np.float32)


def refuses(message):
    return pytest.raises(ingot.ArgumentError, match=message)


def test_arguments_go_by_position_or_name_and_are_used_in_place(lib):
    x = np.arange(3000, dtype=np.float32)
    whole = np.ones(3002, np.float32)
    lib.saxpy(x, whole[1:-1], 2)
    lib.saxpy(a=0.5, y=whole[1:-1], x=x, threads=len(x), group_size=256)
    np.testing.assert_array_equal(whole, [1, *(1 + 2.5 * x), 1])


def test_positions_follow_the_indices_of_buffers(lib):
    out = np.zeros(1, np.int32)
    lib.backwards(out, 10, 3)
    assert out[0] == 7
    assert list(inspect.signature(lib.backwards).parameters)[:3] == ["out", "a", "b"]
    assert "b: constant int [[buffer(2)]]" in lib.backwards.__doc__


def test_a_call_takes_every_name_of_the_signature():
    kernel = ingot.compile_shader("""
        kernel void k(device int* in, constant int& threads, constant int& lambda,
                      constant int& lambda_, constant int& arg_casts, constant int&) {
          *in = 1000 * threads + 100 * lambda + 10 * lambda_ + arg_casts;
        }""").k
    out = np.zeros(1, np.int32)
    named = {
        "in_": out,
        "threads_": 3,
        "lambda__": 4,
        "lambda_": 5,
        "arg_casts_": 6,
        "argument_5": 7,
    }
    assert list(inspect.signature(kernel).parameters)[:6] == list(named)
    kernel(**named, threads=1)
    assert out[0] == 3456
    assert "threads_: constant int" in kernel.__doc__


@pytest.mark.parametrize(
    ("arguments", "named", "message"),
    [
        (2, {}, r"needs a value for a \(constant float\)"),
        (4, {}, "has 3 arguments, and 4 were given"),
        (3, {"a": 1}, "argument a .* given twice"),
        (3, {"b": 1}, "has no argument b: it has x"),
        (3, {"threads": -1}, "threads: -1 is not a whole number"),
        (3, {"threads": 2.0}, "threads: 2.0 is not a whole number"),
        (3, {"threads": (1, 1, 1, 1)}, "one to three sizes"),
        (3, {"threads": 2**40}, "1099511627776"),
        (3, {"threads": 1, "groups": 1}, "not both"),
        (3, {"groups": 1}, "needs group_size"),
        (3, {"group_size": 2048}, "1024"),
        (3, {"group_size": 0}, "0"),
    ],
)
def test_a_wrong_call_runs_nothing(lib, arguments, named, message):
    y = floats(4)
    with refuses(message):
        lib.saxpy(*[floats(4) + 1, y, 1, 1][:arguments], **named)
    assert not y.any()


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({}, [2000, 1, 1, 1024, 1, 1]),
        ({"threads": 7}, [7, 1, 1, 7, 1, 1]),
        ({"threads": (np.int64(5), 3), "group_size": [2, 2]}, [5, 3, 1, 2, 2, 1]),
        ({"groups": (2, 3, 4), "group_size": (4, 2, 1)}, [8, 6, 4, 4, 2, 1]),
        ({"threads": 0}, [0] * 6),
    ],
)
def test_the_grid(lib, options, wanted):
    out = np.zeros((2, 1000), np.uint32)
    lib.sizes(out, **options)
    assert list(out[0, :6]) == wanted


def test_empty_arrays_run_nothing(lib):
    y = floats(4)
    lib.saxpy(floats(0, 3), y, float("nan"))
    assert not y.any()


@pytest.mark.parametrize(("name", "dtype"), INTEGERS.items())
def test_an_integer_must_fit(lib, name, dtype):
    out, limits = np.zeros(1, dtype), np.iinfo(dtype)
    for value in [limits.min, limits.max, np.int8(5), 6.0, True]:
        lib[f"fill_{name}"](out, value)
        assert int(out[0]) == value
    for value in [limits.min - 1, limits.max + 1, 10**400, 0.5, float("nan")]:
        with refuses(f"argument value .* does not fit the type {name}"):
            lib[f"fill_{name}"](out, value)


@pytest.mark.parametrize(
    ("name", "dtype"), [("half", np.float16), ("bfloat", ml_dtypes.bfloat16), ("float", np.float32)]
)
def test_a_float_is_rounded_but_never_to_infinity(lib, name, dtype):
    out = np.zeros(3, dtype)
    for value in [0.1, 3, np.float64(-2.7), float("inf")]:
        lib[f"fill_{name}"](out, value)
        assert (out == dtype(value)).all()
    with refuses(f"1e\\+39 is too large for the type {name}"):
        lib[f"fill_{name}"](out, 1e39)


@pytest.mark.parametrize("value", ["1", 1j, {}, object(), []])
def test_a_scalar_takes_only_a_number(lib, value):
    with refuses("argument a .* is not a number"):
        lib.saxpy(floats(1), floats(1), value)


def test_vectors_and_matrices(lib):
    out = floats(2, 4)
    lib.fill_float3(out, (1, 2, 3))
    assert out[:, :3].tolist() == [[1, 2, 3]] * 2
    lib.fill_float2x3(out, [[1, 2, 3], [4, 5, 6]])
    assert out[:, :3].tolist() == [[1, 2, 3], [4, 5, 6]]
    pairs = np.zeros(2, np.complex64)
    lib.fill_float2(pairs, [1, 2])
    assert (pairs == 1 + 2j).all()
    packed = floats(4, 3)
    lib.fill_packed_float3(packed, (1, 2, 3))
    assert packed.tolist() == [[1, 2, 3]] * 4
    with refuses("room of 4 numbers, and the array's rows have 3"):
        lib.fill_float3(packed, (1, 2, 3))
    with refuses("takes a list of 3"):
        lib.fill_float3(out, (1, 2))
    with refuses("give threads="):
        lib.fill_float2(floats(5), (1, 2))


@dataclasses.dataclass
class Particle:
    is_alive: bool
    position: tuple
    flags: list


class CParticle(ctypes.Structure):
    _fields_ = (
        ("position", ctypes.c_float * 2),
        ("flags", ctypes.c_uint16 * 2),
        ("is_alive", ctypes.c_bool),
    )


@pytest.mark.parametrize(
    "value",
    [
        ((1, 2), (3, 4), True),
        {"flags": [3, 4], "position": (1, 2), "is_alive": True},
        Particle(True, (1, 2), [3, 4]),
        collections.namedtuple("Named", "flags is_alive position")((3, 4), True, (1, 2)),
        CParticle((1, 2), (3, 4), True),
        np.array([((1, 2), (3, 4), True)], PARTICLE),
        np.array([((1, 2), (3, 4), True)], PARTICLE)[0],
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_struct_comes_in_many_forms(lib, value):
    out = np.zeros(2, PARTICLE)
    lib.fill_Particle(out, value)
    assert (out == np.array([((1, 2), (3, 4), True)] * 2, PARTICLE)).all()


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"position": (1, 2), "flags": (3, 4)}, "no value for the member is_alive"),
        ({"position": (1, 2), "flags": (3, 4), "alive": 1}, "no member 'alive'"),
        (((1, 2), (3, -4), True), "in member flags, -4 does not fit"),
        (np.zeros(2, "2f4,2u2,?"), "takes 16 bytes, and a record of the array 13"),
        (np.zeros(2, "2f4,2i2,?,3u1"), r"Particle.flags\[0\] is a uint16 at offset 8"),
        (floats(4), "structured arrays"),
    ],
)
def test_a_wrong_struct(lib, value, message):
    with refuses(message):
        lib.fill_Particle(np.zeros(1, PARTICLE), value)


def test_a_pointer_takes_a_list(lib):
    out = np.zeros(3, np.int32)
    lib.copy_ints(out, [4, 5, 6])
    assert out.tolist() == [4, 5, 6]
    particles = np.zeros(3, PARTICLE)
    lib.copy_particles(particles, [Particle(True, (i, 0), [0, 0]) for i in range(3)])
    assert particles["position"][:, 0].tolist() == [0, 1, 2]
    with refuses("at most 4096 bytes"):
        lib.copy_ints(out, [0] * 1025)
    with refuses("the kernel writes it, so it takes an array"):
        lib.copy_ints([0], [1], threads=1)


def test_buffers_and_untyped_pointers(lib):
    out = array.array("I", [0])
    lib.copy_word(out, np.float32([1]))
    assert out[0] == 0x3F800000
    lib.copy_word(memoryview(out), b"\x01\x02\0\0")
    assert out[0] == 0x0201


def read_only(values):
    values.flags.writeable = False
    return values


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.zeros(4), "holds float64: convert it to float32"),
        (np.zeros(4, ml_dtypes.bfloat16), "holds bfloat16"),
        (np.zeros(4, np.complex64), "holds complex64"),
        (np.zeros(4, ">f4"), "native byte order"),
        (np.zeros(4, object), "holds object"),
        (floats(8)[::2], "not contiguous"),
        (floats(4)[::-1], "not contiguous"),
        (floats(2, 2).T, "not contiguous"),
        (np.broadcast_to(floats(1), 4), "not contiguous"),
        (read_only(floats(4)), "read-only"),
        (np.zeros(17, np.uint8)[1:].view(np.float32), "no multiple of 4"),
    ],
)
def test_an_array_is_never_converted(lib, y, message):
    with refuses(rf"argument y \(device float\) of kernel saxpy: .*{message}"):
        lib.saxpy(read_only(floats(4)), y, 1)


def test_threadgroup_memory_is_counted_in_elements(lib):
    data = np.arange(100, dtype=np.int32)
    reverse = lib.reverse.with_constants(has_barrier=True)
    reverse(data, shared=100)
    assert data.tolist() == list(range(99, -1, -1))
    with refuses("over the limit of 32768"):
        reverse(data, 8193)


def test_function_constants(lib):
    out = np.zeros(3, np.int32)
    lib.step.with_constants(steps=(10, 1))(out)
    assert out.tolist() == [1, 11, 21]
    with refuses("uses no function constant step: it uses steps"):
        lib.step.with_constants(step=1)
    with refuses("with_constants"):
        lib.step(out, steps=(1, 1))
    with refuses("needs the function constant steps"):
        lib.step(out)


def test_textures_and_samplers(lib):
    picture = np.uint8([[0, 51, 102], [153, 204, 255]])
    out = floats(2, 3)
    lib.resample(out, picture, "linear,pixel,clamp_to_edge")
    np.testing.assert_allclose(out, [[0.1, 0.3, 0.4], [0.7, 0.9, 1]], atol=1e-3)
    for arguments, message in [
        ((out, picture, "cubic"), "'cubic' is none of"),
        ((out, floats(2, 2, 3), "linear"), "1, 2 or 4 channels"),
        ((out, floats(2), "linear"), "2 axes"),
        ((out, np.zeros((2, 2)), "linear"), "no pixel format holds double"),
        ((read_only(floats(2, 2)), picture, "linear"), "read-only"),
    ]:
        with refuses(message):
            lib.resample(*arguments)


def test_an_array_of_volumes(lib):
    first = np.arange(24, dtype=np.uint16).reshape(2, 3, 4)
    second = np.arange(48, dtype=np.uint8).reshape(2, 3, 4, 2)
    out = np.zeros(1, np.uint32)
    lib.read_volumes(out, [first, second], (3, 1, 1))
    assert out[0] == int(first[1, 1, 3]) * 1000 + int(second[1, 1, 3, 1])


def test_an_array_is_a_tensor_whose_first_dimension_is_its_last_axis():
    lib = ingot.compile_shader("""
        #include <metal_tensor>
        using namespace metal;
        kernel void transpose(tensor<const device float, dextents<int, 2>> from,
                              tensor<device float, dextents<int, 2>> to,
                              uint2 at [[thread_position_in_grid]]) { to[at.y, at.x] = from[at.x, at.y]; }""")
    given, out = read_only(np.arange(6, dtype=np.float32).reshape(2, 3)), floats(3, 2)
    lib.transpose(given, out, threads=(3, 2))
    np.testing.assert_array_equal(out, given.T)
    for arguments, message in [
        ((floats(6), out), "it has 2 dimensions, and the array has 1"),
        ((np.zeros((2, 3)), out), "convert it to float32"),
        ((1, out), "it takes an array"),
        ((out, given), "read-only"),
    ]:
        with refuses(message):
            lib.transpose(*arguments, threads=(3, 2))
    with pytest.raises(ingot.KernelError, match="within the tensor's extents"):
        lib.transpose(given, out, threads=(4, 2))


def test_atomics_on_a_texture_take_offsets():
    lib = ingot.compile_shader("""
        using namespace metal;
        kernel void k(texture2d<uint, access::read_write> t) {
          t.atomic_store(uint4(5), int2(2, 0), int2(-2, 1));
          t.atomic_fetch_add(int2(0), int2(1, 0), t.atomic_load(int2(1), int2(-1, 0)));
          uint4 expected = 0;
          t.atomic_compare_exchange_weak(int2(0), int2(1), &expected, uint4(9));
        }""")
    texels = np.zeros((2, 2), np.uint32)
    lib.k(texels, threads=1)
    assert texels.tolist() == [[0, 5], [5, 9]]
