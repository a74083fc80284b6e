"""Loops in which each SIMD-group loads and multiplies its own tiles, against NumPy.

A GPU turns those that amount to one product into the threadgroup's, and must leave the rest alone.
"""

import random

import numpy as np
import pytest

# SIMD-groups down and across, and each one's rows and columns.
GRIDS = [(2, 4, 32, 32), (4, 4, 32, 32), (2, 2, 32, 32), (4, 1, 16, 64), (2, 4, 32, 16)]
ROUND = 64

COOPERATIVE = """
using Element = {kind};
using Index = {index};

template <bool IsWhole, class Factor>
void fill(thread Factor& factor, const device Element* data, Index stride, int2 limit) {{
#pragma clang loop unroll(full)
  for (int i = 0; i < factor.get_capacity(); ++i) {{
    const auto at = factor.get_multidimensional_index(i);
    const bool exists = IsWhole || (at[0] < limit.x && at[1] < limit.y);
    factor[i] = exists ? data[Index(at[1]) * stride + Index(at[0])] : Element(0);
  }}
}}

kernel void k(const device Element* a, const device Element* b, matrix2<float> c,
              constant int* sizes, uint2 group [[threadgroup_position_in_grid]],
              uint simdgroup [[simdgroup_index_in_threadgroup]]) {{
  const Index lda = sizes[0], ldb = sizes[1];
  const int depth = sizes[2], rounds = depth / {round};
  const int row = (group.y * {down} + simdgroup / {across}) * {m};
  const int column = (group.x * {across} + simdgroup % {across}) * {n};
  const int rows = c.get_extent(1) - row, columns = c.get_extent(0) - column;
  if (rows <= 0 || columns <= 0) return;
  a += {ta} ? row : row * lda;
  b += {tb} ? column * ldb : column;

  matmul2d<matmul2d_descriptor({m}, {n}, 16, {ta}, {tb}, false,
                               matmul2d_descriptor::mode::multiply_accumulate),
           execution_simdgroup> product;
  auto left = product.get_left_input_cooperative_tensor<Element, Element, float>();
  auto right = product.get_right_input_cooperative_tensor<Element, Element, float>();
  auto sums = product.get_destination_cooperative_tensor<decltype(left), decltype(right), float>();
  auto tile = c.slice(column, row);
  sums.load(tile);
  const auto add = [&](auto is_whole, Index k, int terms) {{
    fill<is_whole>(left, a + ({ta} ? k * lda : k), lda, {ta} ? int2(rows, terms) : int2(terms, rows));
    fill<is_whole>(right, b + ({tb} ? k : k * ldb), ldb,
                   {tb} ? int2(terms, columns) : int2(columns, terms));
    product.run(left, right, sums);
  }};

  int remaining = depth;
  if (rows >= {m} && columns >= {n}) {{
    for (int round = 0; round < rounds; ++round) {{
#pragma clang loop unroll(disable)
      for (Index k = 0; k < {round}; k += 16) add(true_type(), k, 16);
      a += {ta} ? {round} * lda : {round};
      b += {tb} ? {round} : {round} * ldb;
    }}
    remaining -= rounds * {round};
  }}
  for (int k = 0; k < remaining; k += 16) add(false_type(), k, remaining - k);
  sums.store(tile);
}}"""

# Four SIMD-groups have 32 by 32 sums each. The fields are the places where the tests make it stray.
SIMDGROUP_MATRICES = """
kernel void k(const device half* a, const device half* b, device float* c, constant int* sizes,
              uint simdgroup [[simdgroup_index_in_threadgroup]]) {{
  const int lda = sizes[0], ldb = sizes[1], depth = sizes[2];
  const int row = simdgroup / 2 * 32, column = simdgroup % 2 * 32;
  simdgroup_float8x8 sums[16];
#pragma clang loop unroll(full)
  for (int i = 0; i < 16; ++i) sums[i] = make_filled_simdgroup_matrix<float, 8>(0);
  for ({counter} k = 0; {test}; k += 8) {{
    {barrier}
#pragma clang loop unroll(full)
    for (int i = 0; i < 16; ++i) {{
      simdgroup_half8x8 left, right;
      simdgroup_load(left, a + {left_row} * lda + k, lda);
      simdgroup_load(right, b + {right_row} * ldb + column + i % 4 * 8, ldb);
      simdgroup_multiply_accumulate(sums[i], left, right, sums[i]);
    }}
  }}
#pragma clang loop unroll(full)
  for (int i = 0; i < 16; ++i)
    simdgroup_store(sums[i], c + (row + i / 4 * 8) * 64 + column + i % 4 * 8, 64);
}}"""
PLAIN = {
    "counter": "int",
    "test": "k < depth",
    "barrier": "",
    "left_row": "(row + i / 4 * 8)",
    "right_row": "k",
}


@pytest.fixture
def is_staged(ingot):
    def check(source, threads):
        done = ingot("assembly", source, "k", "--target", "sm_90", "--group-size", threads)
        assert done.returncode == 0, done.stderr
        return "cp.async" in done.stdout

    return check


def padded(matrix, stride):
    """What lies between the rows would spoil any sum that read it."""
    return np.pad(matrix, [(0, 0), (0, stride - matrix.shape[1])], constant_values=np.nan)


@pytest.mark.parametrize("seed", range(12))
def test_cooperative_factors(expect, is_staged, small, seed):
    """The first group is whole. The others are ragged, as is the depth, and some strides are odd."""
    chance = random.Random(seed)
    down, across, m, n = GRIDS[seed % len(GRIDS)]
    ta, tb = divmod(seed % 4, 2)
    kind = chance.choice(["half", "bfloat"])
    index = ["int", "uint", "long"][seed % 3]
    rows = chance.randint(down * m + 1, 2 * down * m)
    columns = chance.randint(across * n + 1, 2 * across * n)
    depth = chance.choice([ROUND, 2 * ROUND + 5, 5 * ROUND + 40]) if seed != 10 else ROUND - 1
    a, b, c = small(kind, rows, depth), small(kind, depth, columns), small("float", rows, columns)
    left, right = a.T if ta else a, b.T if tb else b
    lda, ldb = (each.shape[1] // 8 * 8 + 8 for each in (left, right))
    lda, ldb = lda + (seed == 9), ldb + 4 * (seed == 11)
    source = COOPERATIVE.format(
        kind=kind, index=index, down=down, across=across, m=m, n=n, ta=ta, tb=tb, round=ROUND
    )
    threads = 32 * down * across
    assert is_staged(source, threads)
    inputs = {
        "a": padded(left, lda),
        "b": padded(right, ldb),
        "c": c,
        "sizes": np.int32([lda, ldb, depth]),
    }
    expect(source, inputs, {"c": c + np.float32(a) @ b}, groups="2,2", threads=threads)


def plain(a, b):
    return a[:64, :200] @ b[:200]


def lower_half_is_shorter(a, b):
    return np.vstack([a[:32, :200] @ b[:200], a[32:64, :192] @ b[:192]])


def rows_have_a_gap(a, b):
    return np.vstack([a[:32], a[64:96]])[:, :200] @ b[:200]


def right_is_a_step_ahead_below(a, b):
    return np.vstack([a[:32, :200] @ b[:200], a[32:64, :200] @ b[8:208]])


def right_wraps_round(a, b):
    return a[:64, :200] @ b[np.arange(200) % 64]


@pytest.mark.parametrize(
    ("change", "product", "staged"),
    [
        ({}, plain, True),
        ({"barrier": "threadgroup_barrier(mem_flags::mem_none);"}, plain, True),
        ({"counter": "uint", "test": "k + 8 <= depth + 7"}, plain, True),
        ({"test": "k < depth - row / 4"}, lower_half_is_shorter, False),
        ({"left_row": "(2 * row + i / 4 * 8)"}, rows_have_a_gap, False),
        ({"right_row": "(k + row / 4)"}, right_is_a_step_ahead_below, False),
        ({"right_row": "(k & 63)"}, right_wraps_round, False),
    ],
)
def test_simdgroup_matrices(expect, is_staged, small, change, product, staged):
    source = SIMDGROUP_MATRICES.format(**PLAIN | change)
    assert is_staged(source, 128) == staged
    a, b = small("half", 96, 208), small("half", 208, 64)
    inputs = {
        "a": a,
        "b": b,
        "c": np.zeros((64, 64), np.float32),
        "sizes": np.int32([208, 64, 200]),
    }
    expect(source, inputs, {"c": product(np.float32(a), b)}, threads=128)


def test_an_index_that_wraps_takes_the_original_loop(expect, is_staged, small):
    """Only a test at run time can tell that this unsigned sum overflows."""
    source = SIMDGROUP_MATRICES.format(**PLAIN)
    source = source.replace("k * ldb", "((k + 8) * ldb + uint(sizes[3]))")
    assert is_staged(source, 128)
    a, b, c = small("half", 64, 200), small("half", 200, 64), np.zeros((64, 64), np.float32)
    inputs = {"a": a, "b": b, "c": c, "sizes": np.int32([200, 64, 200, -8 * 64])}
    expect(source, inputs, {"c": np.float32(a) @ b}, threads=128)
