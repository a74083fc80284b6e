"""`ingot check` on planted faults, each beside a nearly identical kernel that is right."""

import os
import re
import subprocess

import pytest
from planted import FENCE, kernel, places

ATOMIC = "atomic_fetch_add_explicit((device atomic_int*)data, 1, memory_order_relaxed);"
TILE_ATOMIC = ATOMIC.replace("(device atomic_int*)data", "(threadgroup atomic_int*)tile")
BIG = "struct Big { int v[100]; } big; for (int n = 0; n < 100; ++n) big.v[n] = i + n;"
SEVEN_OF_EIGHT = "int own[8]; for (int n = 0; n < 7 + data[999]; ++n) own[n] = n;"
HALF_A_PAIR = "struct Pair { int a; int b[2]; }; auto made = [](int a) { Pair pair; pair.a = a; return pair; };"
SHUFFLED_INTO_ARRAY = [
    "if (t % 32 >= 20) return; int own[4] = {};",
    "own[data[998]] = simd_shuffle_down(t, 1);",
]

# The kind, its line, the faulty lines, and the right ones.
FAULTS = {
    "past the end": ("out-of-bounds", 2, ["data[i + 897] = 1;"], ["data[i + 896] = 1;"]),
    "a tile is refilled": (
        "data-race",
        3,
        [
            "for (int n = 0; n < 2 + data[999]; ++n) { tile[t] = n + t; sync();",
            "data[i] += tile[63 - t]; }",
        ],
        [
            "for (int n = 0; n < 2 + data[999]; ++n) { tile[t] = n + t; sync();",
            "data[i] += tile[63 - t]; sync(); }",
        ],
    ),
    "groups share a cell": ("data-race", 2, ["if (t == 0) data[0] += 1;"], [ATOMIC]),
    "values differ": ("data-race", 2, ["data[0] = i / 32;"], ["data[0] = 7;"]),
    "a plain read of a counter": (
        "data-race",
        3,
        [ATOMIC, "if (i == 127) data[1] = data[0];"],
        [ATOMIC],
    ),
    "bytes of one word": (
        "data-race",
        2,
        ["((device char*)data)[i / 64] = i / 32 + 1;"],
        ["((device char*)data)[i / 32] = i / 32 + 1;"],
    ),
    "past lockstep": (
        "data-race",
        4,
        ["tile[t] = 0; sync();", "data[i] = tile[t ^ 32];", "tile[t] = i + 1;"],
        ["tile[t] = 0; sync();", "data[i] = tile[t ^ 16];", "tile[t] = i + 1;"],
    ),
    "half a tile": (
        "uninitialized-read",
        3,
        ["if (t < 32 || i < 64) tile[t] = 1; sync();", "data[i] = tile[63 - t];"],
        ["tile[t] = 1; sync();", "data[i] = tile[63 - t];"],
    ),
    "a counter that is never cleared": (
        "uninitialized-read",
        2,
        [TILE_ATOMIC],
        ["tile[t] = 0; sync();", TILE_ATOMIC],
    ),
    "the last of an unrolled row": (
        "out-of-bounds",
        2,
        ["for (int n = 0; n < 8; ++n) data[i * 8 + n + 1] = n;"],
        ["for (int n = 0; n < 8; ++n) data[i * 8 + n] = n;"],
    ),
    "a private array": (
        "out-of-bounds",
        3,
        ["int own[8] = {};", "own[data[999] + t % 9] = 1; data[i] = own[t % 8];"],
        ["int own[8] = {};", "own[data[999] + t % 8] = 1; data[i] = own[t % 8];"],
    ),
    "copies of large structs overlap": (
        "data-race",
        3,
        [BIG, "if (t == 0) *(device Big*)(data + i / 64 * 99) = big;"],
        [BIG, "if (t == 0) *(device Big*)(data + i / 64 * 100) = big;"],
    ),
    "a sum that starts from nothing": (
        "uninitialized-read",
        3,
        ["int sum;", "for (int n = 0; n < 2 + data[999]; ++n) sum += n;", "data[i] = sum;"],
        ["int sum = 0;", "for (int n = 0; n < 2 + data[999]; ++n) sum += n;", "data[i] = sum;"],
    ),
    "a variable that only some threads set": (
        "uninitialized-read",
        3,
        ["int own; if (t < 63 + data[999]) own = t;", "data[i] = own;"],
        ["int own; if (t < 63 + data[999]) own = t;", "if (t < 63) data[i] = own;"],
    ),
    "a private array's last element": (
        "uninitialized-read",
        3,
        [SEVEN_OF_EIGHT, "data[i] = own[t % 8] + 1;"],
        [
            SEVEN_OF_EIGHT,
            "int value = own[t % 8] + 1; data[i] = t % 8 < 7 + data[999] ? value : 0;",
        ],
    ),
    "a struct's other member": (
        "uninitialized-read",
        3,
        [HALF_A_PAIR, "data[i] = made(t).b[t % 2];"],
        [HALF_A_PAIR, "data[i] = made(t).a;"],
    ),
    "a vector's last component": (
        "uninitialized-read",
        3,
        ["float4 v; v.xyz = float3(t);", "data[i] = (v * 2).w;"],
        ["float4 v; v.xyz = float3(t);", "data[i] = (v * 2).z;"],
    ),
    "an index from nowhere": (
        "uninitialized-read",
        3,
        ["uint at; if (t > 0) at = i;", "data[at % 128] = 1;"],
        ["uint at = i;", "data[at % 128] = 1;"],
    ),
    "a false assertion": ("assertion", 2, ["assert(i < 127);"], ["assert(i < 128);"]),
    "an inactive lane's value in an array": (
        "inactive-lane",
        4,
        [*SHUFFLED_INTO_ARRAY, "data[i] = own[data[999]];"],
        [*SHUFFLED_INTO_ARRAY, "if (t % 32 < 19) data[i] = own[data[999]];"],
    ),
    "a race beside a fence": (
        "data-race",
        2,
        ["if (t == 0) data[0] = i + 1;", FENCE],
        ["if (t == 0) data[i] = i + 1;", FENCE],
    ),
    "a skipped barrier": (
        "divergent-barrier",
        1,
        ["if (t < 32) sync();", "data[i] = 1;"],
        ["if (t % 32 == 0) sync();", "if (t >= 32) return; sync();", "data[i] = 1;"],
    ),
    "a barrier after a loop that some leave early": (
        "divergent-barrier",
        1,
        ["for (uint n = 0; n <= t / 32; ++n) sync();", "sync(); data[i] = 1;"],
        ["for (uint n = 0; n <= t / 32; ++n) sync();", "data[i] = 1;"],
    ),
    "a lane past the last": (
        "inactive-lane",
        3,
        [
            "if (t % 32 >= 20) return; int next = simd_shuffle_down(t, 1);",
            "data[i] = t % 32 < 20 + data[999] ? next : 0;",
        ],
        [
            "if (t % 32 >= 20) return; int next = simd_shuffle_down(t, 1);",
            "data[i] = t % 32 < 19 + data[999] ? next : 0;",
        ],
    ),
    "a pointer from memory": (
        "out-of-bounds",
        3,
        [
            "auto* kept = (device ulong*)data + i; *kept = ulong(data); sync();",
            "(*(device int* device*)kept)[897 + i] = 1;",
        ],
        [
            "auto* kept = (device ulong*)data + i; *kept = ulong(data); sync();",
            "(*(device int* device*)kept)[896 + i] = 1;",
        ],
    ),
    "a vector between vectors": (
        "misaligned",
        2,
        ["data[i] = ((device int4*)(data + 513))[i % 4].x;"],
        [
            "data[i] = ((device int4*)(data + 516))[i % 4].x + ((device packed_int4*)(data + 513))[i % 4].x;"
        ],
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_and_its_twin_is_not(check, name):
    kind, line, wrong, right = FAULTS[name]
    result = check(kernel(*wrong), "k")
    assert {finding["kind"] for finding in result.findings} == {kind}, result.stderr
    assert f"program_source:{line}," in result.findings[0]["message"]
    assert result.returncode == 1
    result = check(kernel(*right), "k")
    assert (result.returncode, result.findings) == (0, []), result.stderr


@pytest.mark.parametrize(
    ("statement", "verb", "size", "alignment"),
    [
        ("*(device float4*)(data + 1) = 1;", "writes", 16, 16),
        ("*(device half4*)(data + 1) = 1;", "writes", 8, 8),
        ("data[9] = length(*(device float4*)(data + 1));", "reads", 16, 16),
        ("data[99] = determinant(*(device float4x4*)(data + 1));", "reads", 64, 16),
        ("data[9] = ((device int4*)(data + 1))->x;", "reads", 4, 16),
    ],
)
def test_a_misaligned_value_is_one_access(check, statement, verb, size, alignment):
    [finding] = check(kernel(statement), "k", threads=1, group=1).findings
    pattern = f"{verb} {size} bytes at offset 4 of .*, which is no multiple of {alignment}\n"
    assert re.search(pattern, finding["message"]), finding["message"]
    assert finding["count"] == 1


def test_a_race_names_both_sides(check):
    result = check(kernel("if (i == 3) data[5] = 1;", "if (i == 70) data[6] = data[5];"), "k")
    assert re.sub(r"  dispatched at .*client.*\n", "", result.stderr) == (
        'ingot: data-race: kernel k reads 4 bytes at offset 20 of buffer "data" (4096 bytes)\n'
        "  at program_source:3, in k\n"
        "  in thread (6, 0, 0) of threadgroup (1, 0, 0)\n"
        "  and, with no barrier between, SIMD-group 0 of threadgroup (0, 0, 0) writes them\n"
        "  at program_source:2, in k\n"
        "ingot: checked 1 dispatch of 1 kernel\n"
        "ingot: 1 finding\n"
    )
    assert (result.findings[0]["kernel"], result.findings[0]["file"]) == ("k", "program_source")


def test_concurrent_dispatches_need_a_barrier(check):
    source = kernel(
        "data[i] = 1; } kernel void next(device int* data) {", "data[128 + i] = data[i];"
    )
    result = check(source, "k", "next")
    assert places(result) == {("missing-barrier", 3)}
    assert result.findings[0]["count"] == 128
    assert check(source, "k", "barrier", "next").findings == []


def test_metal4_orders_nothing_by_itself(check):
    source = kernel(
        "data[i] = 1; } kernel void next(device int* data) {", "data[128 + i] = data[i];"
    )
    for steps in [["k", "next"], ["k", "encoder", "next"], ["fill", "next"], ["next", "fill"]]:
        assert places(check(source, *steps, metal4=True)) == {("missing-barrier", 3)}
    for steps in [
        ["k", "encoder", "barrier", "next"],
        ["k", "fence", "next"],
        ["fill", "barrier", "next"],
    ]:
        result = check(source, *steps, metal4=True)
        assert (result.returncode, result.findings) == (0, [])


FENCED = "threadgroup_barrier(mem_flags::mem_threadgroup);"

# What Apple's GPUs forgive: the kind, those lines, and lines that keep to the specification.
LIBERTIES = {
    "the same value": ("data-race", "if (t == 0) data[0] = 7;", "if (i == 0) data[0] = 7;"),
    "lockstep": (
        "data-race",
        "tile[t] = i; data[i] = tile[t ^ 1];",
        "tile[t] = i; simdgroup_barrier(mem_flags::mem_threadgroup); data[i] = tile[t ^ 1];",
    ),
    "mem_none": (
        "data-race",
        "tile[t] = i; sync(); data[i] = tile[63 - t];",
        f"tile[t] = i; {FENCED} data[i] = tile[63 - t];",
    ),
    "the flag of other memory": (
        "data-race",
        f"data[i] = 1; {FENCED} data[128 + i] = data[i ^ 63];",
        "data[i] = 1; threadgroup_barrier(mem_flags::mem_device); data[128 + i] = data[i ^ 63];",
    ),
    "one lane's barrier": (
        "divergent-barrier",
        f"if (t % 32 == 0) {FENCED} data[i] = 1;",
        f"if (t % 32 != 0) return; {FENCED} data[i] = 1;",
    ),
}


@pytest.mark.parametrize("name", LIBERTIES)
def test_strict_goes_by_the_specification(check, name):
    kind, loose, exact = LIBERTIES[name]
    assert check(kernel(loose), "k").findings == []
    assert places(check(kernel(loose), "k", flags=["--strict"])) == {(kind, 2)}
    result = check(kernel(exact), "k", flags=["--strict"])
    assert (result.returncode, result.findings) == (0, [])


@pytest.mark.parametrize(
    ("verb", "line"),
    [("reads", "data[i] = image.read(AT).x;"), ("writes", "if (i < 64) image.write(1, AT);")],
)
def test_texels_are_held_to_their_texture(check, verb, line):
    source = kernel(line).replace("data)", "data, texture2d<float, access::read_write> image)")
    result = check(source.replace("AT", "uint2(t % 8 + 1, t / 8)"), "texture", "k")
    assert places(result) == {("out-of-bounds", 2)}
    assert f'{verb} texel (8, 0, 0) at level 0 of "image", a texture2d of 8 x 8' in result.stderr
    assert check(source.replace("AT", "uint2(t % 8, t / 8)"), "texture", "k").findings == []


def test_warnings_leave_the_status_alone(check):
    def warnings(line, *flags):
        result = check(kernel(line), "k", flags=flags)
        assert (result.returncode, result.findings) == (0, [])
        return [(warning["kind"], warning["line"]) for warning in result.warnings]

    assert warnings("data[i] = fast::tanh(float(t));") == [("large-tanh", 2)]
    assert warnings("data[i] = fast::tanh(t / 2.0f) + precise::tanh(float(t));") == []
    assert warnings("", "--max-group-size", "63") == [("large-group", 0)]
    assert warnings("", "--max-group-size", "64") == []
    assert warnings("int2 v; *&v.x = 1; data[i] = v.x;") == [("mac-refuses", 2)]

    # The first bits are those of a subnormal number in each type, and the second of a normal one.
    for use, subnormal, normal in [
        ("as_type<float>(BITS + data[999]) > 0", 0x7FFFFF, 0x800000),
        ("as_type<bfloat>(ushort(BITS + data[999])) == bfloat(0)", 0x7F, 0x80),
        ("as_type<ushort>(bfloat(as_type<float>(BITS + data[999])))", 0x10000, 0x800000),
        ("as_type<float>(BITS + data[999]) * 0x1p127f", 0x400000, 0x800000),
    ]:
        line = f"data[i] = {use};"
        assert warnings(line.replace("BITS", str(subnormal))) == [("subnormal", 2)]
        assert warnings(line.replace("BITS", str(normal))) == []
    assert warnings("data[i] = as_type<half>(ushort(1 + data[999])) > 0;") == []


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("1 / x", "1 / (x + 1)"),
        ("sqrt(x - 1)", "sqrt(x)"),
        ("exp(2 * x)", "exp(x) + exp(-INFINITY * (x + 1))"),
        ("log(x)", "log(x + 1) + precise::tanh(x * 1e30f)"),
        ("half(x * 2000)", "half(x * 1000)"),
        ("simd_sum(x * 5e36f)", "simd_sum(x * 1e35f)"),
    ],
)
def test_a_nan_is_reported_where_it_arises(check, wrong, right):
    def source(value):
        return kernel("float x = t;", f"float y = {value};", "data[i] = as_type<int>(y * 0 + y);")

    assert places(check(source(wrong), "k", flags=["--nan"])) == {("nan", 3)}
    assert check(source(wrong), "k").findings == []
    assert check(source(right), "k", flags=["--nan"]).findings == []


def test_a_templates_instance_is_named_as_in_the_source(check):
    helper = "template <class T> void put(device int* to) { to[2000] = 1; }"
    (finding,) = check(helper + kernel("put<half4>(data);"), "k").findings
    assert "in put<half4>\n" in finding["message"].replace(" >", ">")


def test_an_assertion_gives_its_text_and_thread(check):
    (finding,) = check(kernel("assert(i != 70 && i != 71);"), "k").findings
    assert "`i != 70 && i != 71`" in finding["message"]
    assert "thread (6, 0, 0) of threadgroup (1, 0, 0)" in finding["message"]
    assert finding["count"] == 2
    assert (
        check(
            "#define NDEBUG\n#include <metal_stdlib>\n" + kernel("assert(i != 70);"), "k"
        ).findings
        == []
    )


def test_misuse_of_the_api_is_a_finding(check):
    assert "over the limit of 1024" in check(kernel(), "k", group=2048).findings[0]["message"]
    assert places(check(kernel(), "tile=20", "k")) == {("api-misuse", 0)}
    assert check(kernel(), "tile=32", "k").findings == []
    assert "endEncoding" in check(kernel(), "k", "open").findings[0]["message"]
    source = kernel("given[t] = 1;").replace("data)", "data, threadgroup int* given)")
    assert "no threadgroup memory length" in check(source, "k").findings[0]["message"]
    assert check(source, "tile=256", "k").findings == []


def test_a_binding_must_hold_its_type(check):
    source = kernel("if (i > 500) data[0] = 1;")
    assert "int has 4 bytes, but only 0 are bound" in check(source, "offset=4096", "k").stderr
    assert check(source, "offset=4092", "k").findings == []


def test_an_unretained_buffer_must_outlive_its_commands(check):
    assert places(check(kernel("data[i] = 1;"), "k", "release")) == {("use-after-free", 0)}


def test_the_debug_layer_checks_the_api_without_the_command():
    command = ["check_client", kernel(), "1", "1", "tile=20", "k"]
    for value, complaints in [("0", 0), ("1", 1)]:
        environment = {**os.environ, "MTL_DEBUG_LAYER": value}
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert result.stderr.count("ingot: api-misuse: setThreadgroupMemoryLength") == complaints
