"""Textures in `ingot run`, with Pillow as the other reader and writer of PNG files."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

SOURCE = """using namespace metal;
kernel void invert(texture2d<float> from, texture2d<float, access::write> to,
                   uint2 at [[thread_position_in_grid]]) {
  const float4 colour = from.read(at);
  to.write(float4(1 - colour.rgb, colour.a), at);
}
kernel void look(texture2d<float> from, sampler how, device float* y) {
  *y = from.sample(how, float2(0, 0.5)).x;
}
"""


def run(*arguments):
    Path("k.metal").write_text(SOURCE)
    return subprocess.run(["ingot", "run", "k.metal", *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("mode", ["RGBA", "RGB", "L", "LA", "P", "1"])
def test_a_png_goes_in_and_another_comes_out(mode):
    pixels = np.random.default_rng(1).integers(0, 256, (3, 5, 4), dtype=np.uint8)
    image = Image.fromarray(pixels).convert(mode)
    image.save("in.PNG", format="png")
    expected = np.array(Image.open("in.PNG").convert("RGBA"))
    expected[..., :3] = 255 - expected[..., :3]
    arguments = ["invert", "from=in.PNG", "to=zeros:3x5"]
    assert run(*arguments, "--save", "to=out.png").returncode == 0
    assert np.array_equal(Image.open("out.png").convert("RGBA"), expected)
    assert run(*arguments, "--expect", "to=out.png").returncode == 0
    assert run(*arguments, "--expect", "to=in.PNG").returncode == 1


def test_sixteen_bits_are_kept_and_samplers_take_words():
    Image.fromarray(np.array([[1000, 3001]], dtype=np.uint16)).save("in.png")
    for words, texel in [
        ("nearest", 1000),
        ("linear,repeat", 2000.5),
        ("linear,clamp_to_zero", 500),
        ("linear,clamp_to_border", 500),
        ("linear,clamp_to_border,opaque_white", (1000 + 65535) / 2),
    ]:
        done = run("look", "from=in.png", f"how={words}", "y=0", "--expect", f"y={texel / 65535}")
        assert done.returncode == 0, done.stderr


def test_a_damaged_png_is_refused():
    Image.new("RGB", (64, 64)).save("whole.png")
    whole = Path("whole.png").read_bytes()
    for damaged in [b"", b"text", whole[:30], whole[:16] + b"\x00\x0f\xff\xff" * 2 + whole[24:]]:
        Path("in.png").write_bytes(damaged)
        done = run("invert", "from=in.png", "to=zeros:1x1")
        assert (done.returncode, "in.png" in done.stderr) == (2, True), done.stderr
