"""matmul2d, against NumPy."""

import itertools
import random

import numpy as np
import pytest

TYPES = [
    ("char", "char", "int"),
    ("uchar", "half", "half"),
    ("half", "half", "half"),
    ("half", "half", "float"),
    ("float", "float", "float"),
    ("float", "char", "float"),
    ("bfloat", "bfloat", "float"),
    ("half", "bfloat", "bfloat"),
]
# The number of SIMD-groups, or 0 for one thread, and the tile.
TILES = [(0, 2, 3), (1, 8, 8), (1, 32, 48), (2, 24, 40), (3, 48, 16), (4, 16, 16), (4, 64, 32)]
STAGED_TILES = [(4, 128, 128), (2, 64, 64), (8, 128, 64), (8, 64, 128), (4, 32, 64)]
FLAGS = list(itertools.product([False, True], repeat=2))

TILED = """
kernel void k(matrix2<{left}> a, matrix2<{right}> b, matrix2<{result}> c,
              uint2 at [[threadgroup_position_in_grid]]) {{
  constexpr auto shape = matmul2d_descriptor({m}, {n}, {depth}, {ta}, {tb}, false,
                                             matmul2d_descriptor::mode::{mode});
  matmul2d<shape, {scope}> product;
  const int row = at.y * {m}, column = at.x * {n};
  auto rows = {ta} ? a.slice(row, 0) : a.slice(0, row);
  auto columns = {tb} ? b.slice(0, column) : b.slice(column, 0);
  auto tile = c.slice(column, row);
  if ({cooperative}) {{
    auto held = product.get_destination_cooperative_tensor<decltype(a), decltype(b), {result}>();
    held.load(tile);
    product.run(rows, columns, held);
    held.store(tile);
  }} else {{
    product.run(rows, columns, tile);
  }}
}}"""


@pytest.mark.parametrize("seed", range(28))
def test_ragged_products(expect, small, seed):
    chance = random.Random(seed)
    left, right, result = TYPES[seed % len(TYPES)]
    simdgroups, m, n = TILES[seed % len(TILES)]
    ta, tb = FLAGS[seed // len(TILES)]
    accumulates, cooperative = chance.choice(FLAGS)
    rows, columns = chance.randint(m + 1, 2 * m), chance.randint(n + 1, 2 * n)
    depth = chance.choice([1, 16, 37, 64] + [150] * 2 * (result in ("float", "int")))
    # A constant K may be shorter or longer than the tensors.
    stated = chance.choice([-1, -1, 32])
    a, b, c = small(left, rows, depth), small(right, depth, columns), small(result, rows, columns)
    used = depth if stated < 0 else stated
    product = a[:, :used].astype(float) @ b[:used].astype(float) + c * accumulates
    source = TILED.format(
        left=left,
        right=right,
        result=result,
        m=m,
        n=n,
        depth=stated,
        ta=int(ta),
        tb=int(tb),
        mode="multiply_accumulate" if accumulates else "multiply",
        scope=f"execution_simdgroups<{simdgroups}>" if simdgroups else "execution_thread",
        cooperative=int(cooperative),
    )
    inputs = {"a": a.T if ta else a, "b": b.T if tb else b, "c": c}
    expect(
        source, inputs, {"c": product.astype(c.dtype)}, groups="2,2", threads=32 * simdgroups or 1
    )


@pytest.mark.parametrize("seed", range(16))
def test_large_tiles_of_aligned_rows(expect, small, seed):
    """A GPU stages these. The tensors are cut from wider ones, so that their edges are anywhere."""
    chance = random.Random(seed)
    simdgroups, m, n = STAGED_TILES[seed % len(STAGED_TILES)]
    ta, tb = FLAGS[seed % 4]
    kind = chance.choice(["half", "bfloat"])
    rows, columns = chance.randint(m + 1, 2 * m), chance.randint(n + 1, 2 * n)
    depth = chance.choice([5, 64, 131, 333])
    a, b, c = small(kind, 2 * m, 336), small(kind, 336, 2 * n), small("float", rows, columns)
    left = f"{rows}, {depth}" if ta else f"{depth}, {rows}"
    right = f"{depth}, {columns}" if tb else f"{columns}, {depth}"
    source = f"""
    template <class T> auto cut(matrix2<T> whole, int width, int height) {{
      return tensor<device T, dextents<int, 2>, tensor_inline>(
          &whole[0, 0], dextents<int, 2>(width, height), array<int, 2>{{1, whole.get_stride(1)}});
    }}
    kernel void k(matrix2<{kind}> a, matrix2<{kind}> b, matrix2<float> c,
                  uint2 at [[threadgroup_position_in_grid]]) {{
      matmul2d<matmul2d_descriptor({m}, {n}, dynamic_length_v<int>, {ta:d}, {tb:d}, false,
                                   matmul2d_descriptor::mode::multiply_accumulate),
               execution_simdgroups<{simdgroups}>> product;
      const int row = at.y * {m}, column = at.x * {n};
      auto rows = cut(a, {left}).slice({"row, 0" if ta else "0, row"});
      auto columns = cut(b, {right}).slice({"0, column" if tb else "column, 0"});
      auto tile = c.slice(column, row);
      product.run(rows, columns, tile);
    }}"""
    wanted = c + np.float32(a[:rows, :depth]) @ b[:depth, :columns]
    inputs = {"a": a.T if ta else a, "b": b.T if tb else b, "c": c}
    expect(source, inputs, {"c": wanted}, groups="2,2", threads=32 * simdgroups)


def test_floats_and_bytes_keep_their_accuracy(expect):
    source = """
    kernel void k(matrix2<float> a, matrix2<float> c, matrix2<char> p, matrix2<int> q) {
      matmul2d<matmul2d_descriptor(16, 16, dynamic_length_v<int>, false, true), execution_simdgroup> op;
      op.run(a, a, c);
      op.run(p, p, q);
    }"""
    a = np.random.default_rng(1).uniform(1, 2, (16, 40)).astype(np.float32)
    # These sums are odd, and above the last odd number that a float holds.
    p = np.full((16, 1101), 127, np.int8)
    inputs = {
        "a": a,
        "c": np.zeros((16, 16), np.float32),
        "p": p,
        "q": np.zeros((16, 16), np.int32),
    }
    wanted = {"c": np.float32(a.astype(float) @ a.T), "q": p.astype(np.int32) @ p.T}
    expect(source, inputs, wanted, "--rtol=1e-6")


@pytest.mark.parametrize(("ta", "tb"), FLAGS)
@pytest.mark.parametrize(("m", "n", "depth"), [(16, 32, 16), (24, 8, 40)])
def test_cooperative_factors(expect, small, ta, tb, m, n, depth):
    source = f"""
    kernel void k(matrix2<half> a, matrix2<float> b, matrix2<float> c) {{
      matmul2d<matmul2d_descriptor({m}, {n}, {depth}, {ta:d}, {tb:d}, false,
                                   matmul2d_descriptor::mode::multiply_accumulate),
               execution_simdgroup> op;
      auto left = op.get_left_input_cooperative_tensor<half, float, float>();
      auto right = op.get_right_input_cooperative_tensor<half, float, float>();
      auto sums = op.get_destination_cooperative_tensor<decltype(left), decltype(right), float>();
      left.load(a);
      right.load(b);
      op.run(left, right, sums);
      op.run(left, b, sums);
      op.run(a, right, sums);
      sums.store(c);
    }}"""
    a, b = small("half", m, depth), small("float", depth, n)
    inputs = {"a": a.T if ta else a, "b": b.T if tb else b, "c": small("float", m, n)}
    expect(source, inputs, {"c": 3 * (a @ b)})


@pytest.mark.parametrize(("kind", "least"), [("int4b_format", -8), ("uint4b_format", 0)])
@pytest.mark.parametrize("tb", [False, True])
def test_factors_of_four_bits(expect, small, kind, least, tb):
    source = f"""
    kernel void k(matrix2<half> a, device uchar* packed, matrix2<float> c) {{
      tensor<device {kind}, dextents<int, 2>, tensor_inline> whole(packed, dextents<int, 2>(256, 64));
      auto b = whole.slice<32, 32>(64, 16);
      matmul2d<matmul2d_descriptor(16, 32, 32, false, {tb:d}), execution_simdgroup>().run(a, b, c);
    }}"""
    whole = np.random.default_rng(3).integers(least, least + 16, (64, 256))
    a, b = small("half", 16, 32), whole[16:48, 64:96]
    packed = np.uint8(whole[:, ::2] & 15 | (whole[:, 1::2] & 15) << 4)
    inputs = {"a": a, "packed": packed, "c": small("float", 16, 32)}
    expect(source, inputs, {"c": np.float32(a @ (b.T if tb else b))})


def test_elements_have_apples_layout(expect):
    source = """
    kernel void k(device int2* places, uint lane [[thread_index_in_simdgroup]]) {
      matmul2d<matmul2d_descriptor(16, 32, 16), execution_simdgroup> op;
      auto tile = op.get_destination_cooperative_tensor<matrix2<half>, matrix2<half>, float>();
      for (ushort i = 0; i < tile.get_capacity(); ++i) {
        const auto place = tile.get_multidimensional_index(i);
        places[lane * 16 + i] = int2(place[0], place[1]);
      }
    }"""
    # MLX's kernels compute an element's place in this way.
    places = [
        (
            i // 8 * 16 + (lane >> 2 & 2 | lane & 1) * 4 + i % 4,
            (lane >> 2 & 4 | lane >> 1 & 3) + i % 8 // 4 * 8,
        )
        for lane in range(32)
        for i in range(16)
    ]
    expect(source, {"places": np.zeros((512, 2), np.int32)}, {"places": np.int32(places)})


def test_staged_tiles_accumulate_with_no_finding(expect, small):
    source = """
    kernel void k(device half* a, device half* b, device float* c, uint i [[thread_index_in_threadgroup]]) {
      threadgroup half staged[32 * 16];
      auto whole = tensor(b, dextents<int, 2>(48, 64));
      matmul2d<matmul2d_descriptor(32, 48, 16, false, false, true,
                                   matmul2d_descriptor::mode::multiply_accumulate),
               execution_simdgroups<4>> op;
      auto sums = op.get_destination_cooperative_tensor<decltype(whole), decltype(whole), float>();
      for (int first = 0; first < 64; first += 16) {
        for (int e = i; e < 32 * 16; e += 128) staged[e] = a[e / 16 * 64 + first + e % 16];
        threadgroup_barrier(mem_flags::mem_threadgroup);
        auto tile = tensor(staged, extents<int, 16, 32>());
        op.run(tile, whole.slice<48, 16>(0, first), sums);
        threadgroup_barrier(mem_flags::mem_threadgroup);
      }
      sums.store(tensor(c, dextents<int, 2>(48, 32), array<int, 2>{1, 50}));
    }"""
    a, b, c = small("half", 32, 64), small("half", 64, 48), small("float", 32, 50)
    wanted = np.hstack([np.float32(a) @ b, c[:, 48:]])
    expect(source, {"a": a, "b": b, "c": c}, {"c": wanted}, checks=True, threads=128)


@pytest.mark.parametrize(("m", "n"), [(32, 16), (24, 40)])
@pytest.mark.parametrize("operation", ["sum", "max", "min"])
def test_reductions(expect, small, m, n, operation):
    source = f"""
    kernel void k(matrix2<float> c, tensor<device float, dextents<int, 1>> rows,
                  tensor<device float, dextents<int, 1>> columns) {{
      using T = decltype(c);
      matmul2d<matmul2d_descriptor({m}, {n}), execution_simdgroup> op;
      auto tile = op.get_destination_cooperative_tensor<T, T, float>();
      auto across = op.get_row_reduction_destination_cooperative_tensor<T, T, float>();
      auto down = op.get_column_reduction_destination_cooperative_tensor<T, T, float>();
      tile.load(c);
      const float identity = reduction_operation_identity<float>::{operation}_identity;
      reduce_rows(tile, across, reduction_operation::{operation}, identity);
      reduce_columns(tile, down, reduction_operation::{operation}, identity);
      across.store(rows);
      down.store(columns);
      if (!is_iterator_compatible(tile, across) || is_iterator_compatible(across, down)) return;
      for (auto it = tile.begin(); it != tile.end(); it++)
        *it += *across.map_iterator(it) - 2 * *down.map_iterator(it);
      tile.store(c);
    }}"""
    c = np.float32(np.random.default_rng(2).integers(1, 999, (m, n))) * (
        1 - 2 * (operation == "max")
    )
    rows, columns = (getattr(c, operation)(axis) for axis in (1, 0))
    inputs = {"c": c, "rows": small("float", m), "columns": small("float", n)}
    wanted = {"c": c + rows[:, None] - 2 * columns, "rows": rows, "columns": columns}
    expect(source, inputs, wanted, checks=True)


def test_one_product_is_a_factor_of_the_next(expect, small):
    source = """
    kernel void k(matrix2<half> a, matrix2<half> b, matrix2<float> c) {
      matmul2d<matmul2d_descriptor(32, 32, 32), execution_simdgroup> op;
      auto first = op.get_destination_cooperative_tensor<decltype(a), decltype(b), float>();
      op.run(a, b, first);
      if (!op.is_compatible_as_left_input<float, half, float>(first)) return;
      auto left = op.get_left_input_cooperative_tensor<float, half, float>(first);
      op.run(left, b, c);
    }"""
    a, b, c = small("half", 32, 32), small("half", 32, 32), small("float", 32, 32)
    expect(source, {"a": a, "b": b, "c": c}, {"c": np.float32(a) @ b @ b})


@pytest.mark.parametrize("target", ["sm_70", "sm_80", "sm_90"])
def test_halves_are_multiplied_on_tensor_cores_from_turing_on(ingot, target):
    source = """
    kernel void k(matrix2<half> a, matrix2<half> b, matrix2<float> c) {
      matmul2d<matmul2d_descriptor(64, 64), execution_simdgroups<4>>().run(a, b, c);
    }"""
    done = ingot("assembly", source, "k", "--target", target, "--group-size", 128)
    assert done.returncode == 0, done.stderr
    assert ("mma.sync" in done.stdout) == (target != "sm_70")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("op.run(f, f, h);", "is_supported_product<float, float, half>"),
        ("op.get_left_input_cooperative_tensor<half, half, half>();", "needs the scope"),
        ("op.get_row_reduction_destination_cooperative_tensor<int, int, half>();", "a reduction"),
        ("matmul2d<matmul2d_descriptor(0, 8), execution_thread> none;", "positive constants"),
        ("f[1, 2, 3];", "an index for each of its dimensions"),
        ("f.slice<8>(0, 0);", "an extent for each"),
    ],
)
def test_what_is_not_supported_is_named(ingot, body, words):
    source = f"""
    kernel void k(matrix2<half> h, matrix2<float> f) {{
      matmul2d<matmul2d_descriptor(16, 16, 16), execution_simdgroups<2>> op;
      {body}
    }}"""
    done = ingot("compile", source)
    assert done.returncode == 1
    assert words in done.stderr
