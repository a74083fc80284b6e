"""Planted faults where the checker takes many accesses as one, each beside a twin that is right.

The buffer has 1,024 ints, which start as zeros. Counts that the compiler must not know come from
the grid's size.
"""

import pytest
from planted import kernel, places

SIZE = "uint threads [[threads_per_grid]];"


def source(*lines):
    return SIZE + kernel(*lines)


def atomic(operation, index, *operands):
    arguments = ", ".join([f"(device atomic_int*)data + {index}", *operands])
    return f"atomic_{operation}_explicit({arguments}, memory_order_relaxed)"


# Two threadgroups of two SIMD-groups, in which four threads each have a row of 200 ints. That is
# several strips of a loop's writes.
ROWS = "if (t % 32 != 0) return; uint n = threads + 72, r = i / 32; device int* row = data + r * n;"
UP = "for (uint j = 0; j < n; ++j)"
DOWN = "for (int j = n - 1; j >= 0; --j)"
SUM = f"int sum = 0; {UP} sum += row[j];"

PAIR = "((threadgroup int2*)tile)[t % 32 + data[999]]"
SET_PAIRS = f"tile[t] = 0; sync(); if (t < 16) {{ auto& p = {PAIR}; p.x = t; p.y = i + 1; }}"
READ_PAIR = f"int2 p = {PAIR}; data[i] = p.x * p.y;"

# What is found, the faulty lines, and the right ones.
MERGED = {
    "a write amid another group's writes": (
        {("data-race", 4)},
        [ROWS, "if (r == 0) data[530] = 9;", f"{UP} row[j] = 1;"],
        [ROWS, "if (r == 0) data[530] = 1;", f"{UP} row[j] = 1;"],
    ),
    "a write amid another SIMD-group's writes": (
        {("data-race", 4)},
        [ROWS, "if (r == 0) data[330] = 9;", f"{UP} row[j] = j;"],
        [ROWS, "if (r == 0) data[330] = 130;", f"{UP} row[j] = j;"],
    ),
    "a write amid writes that go down": (
        {("data-race", 4)},
        [ROWS, "if (r == 0) data[400] = 9;", f"{DOWN} row[j] = 1;"],
        [ROWS, "if (r == 0) data[800] = 9;", f"{DOWN} row[j] = 1;"],
    ),
    "a read after another group's writes": (
        {("data-race", 4)},
        [ROWS, f"{UP} row[j] = 1;", "if (r == 3) data[900] = data[199];"],
        [ROWS, f"{UP} row[j] = 1;", "if (r == 3) data[900] = data[800];"],
    ),
    "a write amid another group's reads": (
        {("data-race", 4)},
        [ROWS, SUM, "data[900 + r] = sum; if (r == 3) data[100] = 1;"],
        [ROWS, SUM, "data[900 + r] = sum; if (r == 3) data[800] = 1;"],
    ),
    "rows overlap by one": (
        {("data-race", 3)},
        [ROWS, "for (uint j = 0; j < n + 1; ++j) row[j] = j + 1;"],
        [ROWS, f"{UP} row[j] = j + 1;"],
    ),
    "rows are updated in place": (
        {("data-race", 3)},
        [ROWS, f"{UP} (row - r)[j] += 1;"],
        [ROWS, f"{UP} row[j] += 1;"],
    ),
    "the last row is too long": (
        {("out-of-bounds", 3)},
        [ROWS, f"{UP} row[j + 225] = 1;"],
        [ROWS, f"{UP} row[j + 224] = 1;"],
    ),
    "only some rounds write": (
        {("data-race", 3)},
        [ROWS, f"{UP} if (j % 4 == r / 2) data[j] = r + 1;"],
        [ROWS, f"{UP} if (j % 4 == r) data[j] = r + 1;"],
    ),
    "a loop is left early": (
        {("data-race", 3)},
        [ROWS, f"{UP} {{ data[r * 99 + j] = j + 1; if (j * j > 9800) break; }}"],
        [ROWS, f"{UP} {{ data[r * 100 + j] = j + 1; if (j * j > 9800) break; }}"],
    ),
    "a loop writes twice": (
        {("data-race", 3)},
        [ROWS, "for (uint j = 0; j < n / 4; ++j) { data[j] = r;", "row[j + 100] = 1; }"],
        [ROWS, "for (uint j = 0; j < n / 4; ++j) { data[j] = 7;", "row[j + 100] = 1; }"],
    ),
    "lanes write over each other, and both groups end alike": (
        {("data-race", 2)},
        ["if (t < 32) for (uint j = 0; j < threads / 4; ++j) data[t + j] = j;"],
        ["if (t < 32) for (uint j = 0; j < threads / 4; ++j) data[t + j] = t + j;"],
    ),
    "a barrier orders the rounds": (
        {("data-race", 3)},
        [ROWS, f"if (r < 2) {UP} {{ data[j + r] += 1; }}"],
        [ROWS, f"if (r < 2) {UP} {{ data[j + r] += 1; sync(); }}"],
    ),
    "a race beside an unset value": (
        {("data-race", 5), ("uninitialized-read", 5)},
        [
            ROWS,
            "if (r == 0) data[530] = -9;",
            "int v;",
            f"{UP} {{ if (j == 150) v = 1; row[j] = v; }}",
        ],
        [
            ROWS,
            "if (r == 0) data[530] = 0;",
            "int v = 0;",
            f"{UP} {{ if (j == 150) v = 1; row[j] = v; }}",
        ],
    ),
    "a tile that is not all set": (
        {("uninitialized-read", 4)},
        [
            "if (t != 40) tile[t] = 1; sync(); int sum = 0;",
            "for (uint j = 0; j < threads / 2; ++j)",
            "sum += tile[j]; data[i] = sum;",
        ],
        [
            "tile[t] = 1; sync(); int sum = 0;",
            "for (uint j = 0; j < threads / 2; ++j)",
            "sum += tile[j]; data[i] = sum;",
        ],
    ),
    "a count that another group changes": (
        {("data-race", 4)},
        [
            ROWS,
            "int sum = 0; for (int j = 0; j < data[999] + 99; ++j) sum += row[j];",
            "data[996 + r] = sum;",
        ],
        [
            ROWS,
            "int sum = 0; for (int j = 0; j < data[999] + 99; ++j) sum += row[j];",
            "data[995 + r] = sum;",
        ],
    ),
    "a vector's second component": (
        {("data-race", 3)},
        [SET_PAIRS, "if (t == 32) data[i] = tile[31];"],
        [SET_PAIRS, "if (t == 32) data[i] = tile[32];"],
    ),
    "a vector's second component is not set": (
        {("uninitialized-read", 3)},
        ["tile[t % 32 * 2] = 1; sync();", READ_PAIR],
        ["tile[t] = 1; sync();", READ_PAIR],
    ),
    "every third byte": (
        {("data-race", 3)},
        ["((device char*)data)[3 * i] = 1;", "if (i == 127) data[200] = ((device char*)data)[66];"],
        ["((device char*)data)[3 * i] = 1;", "if (i == 127) data[200] = ((device char*)data)[65];"],
    ),
}

# In these, neighbouring threadgroups share a vector. G is the threadgroup's index.
PACKS = {
    "neighbours write one cell": (
        {("data-race", 2)},
        ["if (t == 0) data[G / 2] = G + 1;"],
        ["if (t == 0) data[G / 2] = G / 2 + 1;"],
    ),
    "the last of them restores it": (
        {("data-race", 2)},
        ["if (G < 2) data[0] = 1 - G;"],
        ["if (G < 2) data[0] = 1;"],
    ),
    "a neighbour's cell is read": (
        {("data-race", 3)},
        ["data[i] = 1;", "if (G == 1) data[200 + i] = data[0];"],
        ["data[i] = 1;", "if (G == 1) data[200 + i] = data[i - t];"],
    ),
    "a neighbour's cell is written after both have read it": (
        {("data-race", 3)},
        [
            "int seen = data[G / 2]; sync();",
            "if (G == 0) data[0] = seen + 1; data[200 + i] = seen;",
        ],
        ["int seen = data[G]; sync();", "if (G == 0) data[0] = seen + 1; data[200 + i] = seen;"],
    ),
    "an update in place": (
        {("data-race", 2)},
        ["data[i] += data[i ^ SIZE];"],
        ["data[i] += data[i - t];"],
    ),
    "groups that are far apart": (
        {("data-race", 2)},
        ["data[i % 64] = i + 1;"],
        ["data[127 - i] = i + 1;"],
    ),
    "an atomic beside a plain read": (
        {("data-race", 3)},
        [
            f"if (G == 0) {atomic('fetch_add', 0, '1')};",
            "sync(); data[1 + i] = data[G == 1 ? 0 : 999];",
        ],
        [
            f"if (G < 2) {atomic('fetch_add', 0, '1')};",
            "sync(); data[1 + i] = data[G == 1 ? 998 : 999];",
        ],
    ),
    "one group's tile is not set": (
        {("uninitialized-read", 3)},
        ["if (G != 5) tile[t] = 1; sync();", "data[i] = tile[SIZE - 1 - t + data[999]];"],
        ["tile[t] = 1; sync();", "data[i] = tile[SIZE - 1 - t + data[999]];"],
    ),
    "the last group overruns": (
        {("out-of-bounds", 2)},
        ["data[i + 897] = 1;"],
        ["data[i + 896] = 1;"],
    ),
}

COUNT = f"if (i < 384) {atomic('fetch_add', 't % 4', '1')};"
COUNTERS = {
    "a counter that many groups have added to is read": (
        {("data-race", 3)},
        [COUNT, "if (i == 383) data[9] = data[2];"],
        [COUNT, "if (i == 383) data[9] = data[4];"],
    ),
    "it is written with what it holds": (
        {("data-race", 3)},
        [COUNT, "if (i == 500) data[2] = 96;"],
        [COUNT, "if (i == 500) data[4] = 96;"],
    ),
}


def compare(check, expected, wrong, right, **grid):
    result = check(wrong, "k", **grid)
    assert places(result) == expected, result.stderr
    result = check(right, "k", **grid)
    assert (result.returncode, result.findings) == (0, []), result.stderr


@pytest.mark.parametrize("name", MERGED)
def test_merged_accesses_hide_nothing(check, name):
    expected, wrong, right = MERGED[name]
    compare(check, expected, source(*wrong), source(*right))


@pytest.mark.parametrize("size", [1, 4])
@pytest.mark.parametrize("name", PACKS)
def test_groups_that_share_a_vector_are_told_apart(check, name, size):
    def packed(lines):
        return f"constant uint SIZE = {size};" + kernel(*lines).replace("G", "(i / SIZE)")

    expected, wrong, right = PACKS[name]
    compare(check, expected, packed(wrong), packed(right), group=size)


@pytest.mark.parametrize("name", COUNTERS)
def test_a_shared_counter_hides_nothing(check, name):
    expected, wrong, right = COUNTERS[name]
    compare(check, expected, source(*wrong), source(*right), threads=512)


def test_loops_on_several_cores_may_write_the_same_values(check):
    def everywhere(value):
        return source(f"if (t == 0) for (uint j = 0; j < threads / 64; ++j) data[j] = {value};")

    compare(check, {("data-race", 2)}, everywhere("j + i"), everywhere("j + 1"), threads=65536)


def test_a_race_in_a_loop_names_one_access(check):
    result = check(source(ROWS, "if (r == 0) data[530] = 9;", f"{UP} row[j] = 1;"), "k")
    (finding,) = result.findings
    assert "writes 4 bytes at offset 2120 of" in finding["message"]
    assert "in thread (0, 0, 0) of threadgroup (1, 0, 0)" in finding["message"]
    assert finding["count"] == 1


def test_a_race_in_a_vector_names_both_groups(check):
    lines = ["if (i == 41) data[5] = 1;", "sync(); if (i == 50) data[6] = data[5];"]
    (finding,) = check(kernel(*lines), "k", group=4).findings
    assert "in thread (2, 0, 0) of threadgroup (12, 0, 0)" in finding["message"]
    assert "of threadgroup (10, 0, 0) writes them" in finding["message"]


def test_strict_follows_small_groups_one_by_one(check):
    def strictly(line):
        return places(check(kernel(line), "k", group=4, flags=["--strict"]))

    assert strictly("if (i / 4 % 2 == 0) sync(); data[i] = 1;") == set()
    assert strictly("if (t == 0) sync(); data[i] = 1;") == {("divergent-barrier", 1)}


def test_a_loop_over_an_input_meets_other_encoders(check):
    def both(cell):
        reader = "} kernel void sum(const device int* data) {" + ROWS.replace("device int*", "auto")
        return source(f"if (i == 0) data[{cell}] = 1; {reader}", SUM, "assert(sum < 2);")

    for steps, line in [(["k", "encoder", "sum"], 3), (["sum", "encoder", "k"], 2)]:
        assert places(check(both(130), *steps, metal4=True)) == {("missing-barrier", line)}
        assert check(both(900), *steps, metal4=True).findings == []
