"""The work of queues, under `ingot trace` and in a capture."""

import subprocess

import pytest
from decode import Trace


def check_command_buffer(trace, label):
    commit, work = trace.one(f"commit {label}"), trace.one(label)
    assert commit.flows_out == work.flows_in != []
    assert commit.start <= work.start
    inside = [
        piece
        for piece in trace.on_queues()
        if piece.track == work.track and piece.depth == 1 and work.start <= piece.start < work.end
    ]
    fill, indirect, direct = [piece for piece in inside if piece.name != "upload"]
    assert (fill.name, fill.categories, fill.args["bytes"]) == ("fill", ["transfer"], "512")
    assert (indirect.name, indirect.categories) == ("scale", ["kernel"])
    assert indirect.args == {
        "grid": "64 x 1 x 1",
        "threadgroup": "32 x 1 x 1",
        "labels": f"{label} / pass / group",
    }
    assert (direct.args["grid"], direct.args["labels"]) == ("128 x 1 x 1", f"{label} / pass")
    assert fill.end <= indirect.start < indirect.end <= direct.start < direct.end <= work.end


def test_each_queue_has_a_track_with_a_flow_from_each_commit(record, report):
    result = record("metal_client")
    trace = result.trace
    for label in ["first", "second", "third", "fourth"]:
        check_command_buffer(trace, label)
    assert trace.one("first").track == trace.one("third").track != trace.one("second").track
    assert trace.tracks[trace.one("first").track].name.startswith("queue 1 main on ")
    assert trace.one("compile program_source").end <= trace.one("build pipeline scale").start
    assert len(trace.named("group")) == len(trace.named("halfway")) == 4
    assert result.stderr == ""

    (kernel,) = report()["kernels"]
    total = sum(piece.end - piece.start for piece in trace.named("scale"))
    assert (kernel["name"], kernel["count"], kernel["total_ns"]) == ("scale", 8, total)
    assert "scale" not in [row["name"] for row in report()["ranges"]]

    totals = report()["totals"]
    first, third = trace.one("first"), trace.one("third")
    commits = [trace.one(f"commit {label}") for label in ["first", "second", "third", "fourth"]]
    assert totals["kernels_ns"] == total
    assert totals["commits_ns"] == sum(piece.end - piece.start for piece in commits)
    assert totals["idle_ns"] >= third.start - first.end
    built = trace.one("build pipeline scale")
    assert totals["compiling_ns"] > built.end - built.start


def test_metal_4_work_is_there_when_the_program_exits_on_its_signal(record):
    trace = record("metal4_dispatch").trace
    assert trace.one("squares").args["grid"] == "8 x 1 x 1"


@pytest.mark.parametrize(
    ("subject", "labels", "is_still_capturing"),
    [("device", ["second", "third"], 1), ("queue", ["second"], 1), ("scope", ["third"], 0)],
)
def test_a_capture_holds_the_work_of_its_object(path, subject, labels, is_still_capturing):
    output = subprocess.check_output(["metal_client", subject, path], text=True)
    assert output == f"0 2 {is_still_capturing}\n", (
        "the second start is CaptureErrorAlreadyCapturing"
    )
    trace = Trace(path)
    assert [s.name for s in trace.on_queues() if s.categories == ["command buffer"]] == labels
    for label in labels:
        check_command_buffer(trace, label)


def test_a_capture_does_not_overwrite_a_file(path):
    path.write_text("precious")
    assert subprocess.check_output(["metal_client", "device", path]) == b"3 3 0\n"
    assert path.read_text() == "precious"
