"""NVTX's payloads, counters and resource names in a trace."""


def test_calls_with_payloads_pair_with_plain_ones(record, report):
    result = record("extension_client", "ranges")
    outer, inner, started = map(result.trace.one, ["outer", "inner", ""])
    assert (result.stdout, result.stderr) == ("1 1 0", "")
    assert outer.start <= inner.start <= inner.end <= outer.end <= started.start
    assert (outer.depth, inner.depth) == (0, 1)
    assert outer.args == {"payload": "61620a", "payload at end": -3}
    assert (inner.args, started.args) == ({}, {"payload at end": -3})
    assert {row["name"] for row in report()["ranges"]} == {"outer", "inner", ""}


def test_a_payload_is_decoded_by_its_schema(record):
    trace = record("extension_client", "layouts").trace
    assert trace.one("static").args == {
        "small": 200,
        "corners[0].x": -1,
        "corners[0].y": 0.5,
        "corners[1].x": 2,
        "corners[1].y": 1e300,
        "tag": "a\ufffd",
        "large": 2**64 - 1,
        "mode": "fast",
        "access": "read | run",
        "7": 9,
        "wide": "é🙂",
        "registered": "kept",
        "half": 1.5,
        "bfloat": -2.5,
    }
    whole, short = trace.named("dynamic")
    assert short.args == {"count": 2, "items[0]": 257, "items[1]": 2}
    assert whole.args == {**short.args, "text": "hi", "last": 8}
    assert trace.one("union").args == {"which": 1, "value.real": 0.25}
    assert trace.one("long").args["n[1000]"] == 0
    assert trace.one("long").args["truncated"] == "yes"


def test_each_counter_has_a_track(record):
    result = record("extension_client", "counters")
    samples = result.trace.samples
    assert {name: [value for _, value in track] for name, track in samples.items()} == {
        "solver: depth": [-(2**63), 2.5, 0],
        "solver: pool: used": [7],
        "solver: pool: share": [0.5],
        "solver: batch": [10, 20, 30],
    }
    assert [time - int(result.stdout) for time, _ in samples["solver: batch"]] == [0, 1000, 2000]


def test_resources_keep_their_names(record):
    trace = record("extension_client", "resources").trace
    assert {mark.name: (*mark.categories, mark.args["id"]) for mark in trace.slices} == {
        "table é": ("pointer", "0x10"),
        "driver's device": ("CUDA device", "0x1"),
        "context": ("CUDA context", "0x20"),
        "driver's stream": ("CUDA stream", "0x30"),
        "driver's event": ("CUDA event", "0x40"),
        "device": ("CUDA device", "0x2"),
        "stream": ("CUDA stream", "0x50"),
        "event": ("CUDA event", "0x60"),
    }
    assert "named thread" in [track.thread.thread_name for track in trace.tracks.values()]
