"""Draws the speed-ups in docs/performance.md: `python3 bench/chart.py > docs/performance.svg`."""

import html
import math
import re
from collections.abc import Iterator
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/performance.md"
SERIES = [
    ("CPU", "CPU, over the better of PoCL and Intel's OpenCL", "#c26a1b"),
    ("NVIDIA", "H200, over nvcc", "#2f6f9f"),
]
WIDTH, TOP, ROW, BAR = 860, 70, 28, 11
ONE_AT, DOUBLING = 230, 100


def speed_ups(heading: str) -> dict[str, float]:
    section = PAGE.read_text().split(f"\n## {heading}\n")[1]
    table = section[section.index("| Kernel |") :].split("\n\n")[0]
    rows = re.findall(r"^\| (.+?) \|.* ([\d.]+) \|$", re.sub("[`*]", "", table), re.MULTILINE)
    return {name: float(value) for name, value in rows}


def x_of(speed_up: float) -> int:
    return round(ONE_AT + DOUBLING * math.log2(speed_up))


def text(x: int, y: int, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{html.escape(words)}</text>'


def box(x: int, y: int, width: int, height: int, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'


def chart() -> Iterator[str]:
    names = list(speed_ups(SERIES[0][0]))
    height = TOP + ROW * len(names)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="12">'
    )
    yield box(0, 0, WIDTH, height, "white")
    for tick in [1, 2, 4, 8, 16, 32, 64]:
        yield box(x_of(tick), TOP - 6, 1, height - TOP, "#333" if tick == 1 else "#ddd")
        yield text(x_of(tick), TOP - 10, f"{tick}×", "middle")
    for row, name in enumerate(names):
        yield text(ONE_AT - 40, TOP + ROW * row + BAR + 4, name, "end")
    for index, (heading, legend, colour) in enumerate(SERIES):
        yield box(ONE_AT, 8 + 16 * index, BAR, BAR, colour)
        yield text(ONE_AT + 16, 18 + 16 * index, legend)
        for name, speed_up in speed_ups(heading).items():
            y = TOP + ROW * names.index(name) + BAR * index
            left, right = sorted([ONE_AT, x_of(speed_up)])
            yield box(left, y, max(right - left, 1), BAR, colour)
            yield text(right + 5, y + BAR - 1, f"{speed_up:.2f}")
    yield "</svg>"


if __name__ == "__main__":
    print("\n".join(chart()))
