"""`ingot trace` and `ingot report` on programs that use NVTX alone."""

import os
import resource
import signal
import statistics
import subprocess
import sys
from pathlib import Path

import pytest
from decode import Trace


def test_ranges_nest_on_the_hosts_clock_and_keep_their_attributes(record):
    result = record("c_client", "nested")
    trace = result.trace
    before, after = map(int, result.stdout.split())
    outer, inner, here, step = map(trace.one, ["outer", "inner é", "here", "step"])
    error = 20_000
    assert before - error <= outer.start <= inner.start - 30_000_000 + error
    assert inner.start <= here.start <= inner.end <= outer.end <= after + error
    assert (outer.depth, inner.depth, here.is_instant) == (0, 1, True)
    assert step.args == {"payload": -5, "category": 3, "color": "0xFF102030"}
    assert step.categories == ["io"]
    assert trace.tracks[step.track].name == "solver"
    assert trace.tracks[step.track].parent_uuid == outer.track
    assert trace.tracks[outer.track].thread.thread_name == "c_client"
    assert result.stderr == ""


def test_a_trace_of_the_first_release_is_read(path, report):
    """The fixture is a recording of `c_client nested`."""
    path.write_bytes((Path(__file__).parents[1] / "fixtures/version1.pftrace").read_bytes())
    expected = {s.name: s.end - s.start for s in Trace(path).slices if not s.is_instant}
    assert expected["outer"] >= 30_000_000
    assert {row["name"]: row["total_ns"] for row in report()["ranges"]} == expected


def test_overlapping_ranges_keep_their_own_ends(record):
    trace = record("c_client", "overlapping").trace
    for names in [("first", "second"), ("third", "fourth")]:
        earlier, later = map(trace.one, names)
        assert earlier.start <= later.start <= earlier.end <= later.end
        assert earlier.track != later.track
    assert "helper" in [track.thread.thread_name for track in trace.tracks.values()]


def test_a_name_of_any_length_may_end_where_memory_does(record):
    trace = record("c_client", "lengths").trace
    assert [len(trace.named("x" * length)) for length in range(40)] == [2] * 40


def test_unbalanced_calls_are_counted(record):
    result = record("c_client", "unbalanced")
    assert result.stdout == "-1 0 1 1 0\n"
    assert result.trace.one("kept").args == {}
    assert result.trace.one("open").args == {"unfinished": True}
    assert len(result.trace.named("")) == 3
    assert "2 pops or ends matched no open range" in result.stderr
    assert "1 ranges were never ended" in result.stderr


@pytest.mark.parametrize(
    "name",
    [b'"\\\n\t\x1b[2J{}%s', "日本語 🙂".encode(), b"bad \xff \xe2\x82", b"x" * 60_000],
    ids=range(4),
)
def test_any_text_is_a_name(record, report, path, name):
    expected = name.decode(errors="replace")
    assert len(record("c_client", "name", name, "40").trace.named(expected)) == 40
    assert [row["name"] for row in report()["ranges"]] == [expected]
    table = subprocess.check_output(["ingot", "report", path])
    assert table.count(b"\n") == 5 and b"\x1b" not in table


def test_a_name_past_the_limit_is_cut_and_reported(record):
    result = record("c_client", "name", "y" * 70_000)
    assert result.trace.one("y" * 65_536)
    assert "1 names were cut short" in result.stderr


@pytest.mark.parametrize(
    ("how", "status"),
    [("_exit", 3), ("exec", 0), ("crash", 128 + signal.SIGSEGV), ("kill", 128 + signal.SIGKILL)],
)
def test_nothing_is_lost_when_the_program_dies(record, how, status):
    trace = record("c_client", "die", how, "1000", status=status).trace
    assert len(trace.named("before")) == 1000
    assert trace.one("dying").args == {"unfinished": True}
    if how == "exec":
        assert trace.one("after").depth == 0 and trace.one("after").args == {}


def test_a_forked_child_has_its_own_track_and_is_waited_for(record):
    trace = record("sh", "-c", "c_client fork - 500").trace
    parents, children = trace.named("parent"), trace.named("child")
    assert len(parents) == len(children) == 500
    assert trace.tracks[parents[0].track].thread.pid != trace.tracks[children[0].track].thread.pid
    assert trace.one("across").track == parents[0].track


@pytest.mark.parametrize(("waves", "each"), [(1, 300_000), (1500, 1)])
def test_full_rings_and_many_threads_lose_nothing(record, report, waves, each):
    assert record("c_client", "threads", str(waves), str(each), decode=False).stderr == ""
    assert [row["count"] for row in report()["ranges"]] == [4 * waves * each]


def test_too_many_open_ranges_are_reported(record):
    result = record("c_client", "leak", "open", str(2**18 + 5), decode=False)
    assert "5 ranges were dropped" in result.stderr


def test_pythons_nvtx_package(record):
    program = """
import nvtx
with nvtx.annotate("outer", domain="py", category="load", payload=2.5):
    nvtx.mark("tick")
    nvtx.end_range(nvtx.start_range("span"))
"""
    trace = record(sys.executable, "-c", program).trace
    outer = trace.one("outer")
    assert (outer.categories, outer.args["payload"]) == (["load"], 2.5)
    assert trace.tracks[outer.track].name == "py"
    assert outer.start <= trace.one("tick").start <= trace.one("span").end <= outer.end


def test_a_full_disk_leaves_a_whole_trace_and_says_so(record, path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    result = record(
        "c_client", "name", "n", "400000", status=1, preexec_fn=limit_files, decode=False
    )
    assert "File too large; the trace stops after" in result.stderr
    assert subprocess.run(["ingot", "report", path], capture_output=True).stderr == b""
    full = subprocess.run(["ingot", "trace", "-o", "/dev/full", "true"], capture_output=True)
    assert full.returncode == 1 and b"No space left" in full.stderr


def test_a_command_that_cannot_start_leaves_the_file_as_it_was(record, path, tmp_path):
    assert "cannot run no-such" in record("no-such", status=127, decode=False).stderr
    assert not path.exists()
    earlier = b"an earlier trace" * 10_000
    path.write_bytes(earlier)
    record("no-such", status=127, decode=False)
    record(tmp_path, status=126, decode=False)
    assert path.read_bytes() == earlier
    record("true")
    assert b"earlier" not in path.read_bytes()


def test_a_trace_that_cannot_be_written_runs_nothing(tmp_path):
    marker = tmp_path / "ran"
    command = ["ingot", "trace", "-o", tmp_path / "absent/t", "--", "touch", marker]
    assert subprocess.run(command, capture_output=True).returncode == 1
    assert not marker.exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_the_recorder(path, number):
    command = ["ingot", "trace", "-o", path, "--", "c_client", "block", "-", "200000"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as recorder:
        assert recorder.stdout.readline() == b"ready\n"
        os.kill(recorder.pid, number)
        status = recorder.wait()
        if number == signal.SIGTERM:
            assert status == 128 + signal.SIGTERM
            assert Trace(path).one("before")
        else:
            recorder.stdin.close()
            assert recorder.stdout.read() == b"done\n", "the program must not wait for a reader"


def test_the_report_has_the_statistics_of_the_slices(record, report):
    trace = record("sh", "-c", "c_client name a 100; c_client nested").trace
    times = [piece.end - piece.start for piece in trace.named("a")]
    rows = {(row["domain"], row["name"]): row for row in report()["ranges"]}
    assert set(rows) == {("", "a"), ("", "outer"), ("", "inner é"), ("solver", "step")}
    assert rows["", "a"] == {
        "name": "a",
        "domain": "",
        "count": 100,
        "total_ns": sum(times),
        "mean_ns": sum(times) / 100,
        "median_ns": int(statistics.median(times)),
        "max_ns": max(times),
    }


def test_the_report_reads_a_cut_trace_and_refuses_other_files(record, report, path):
    record("c_client", "name", "a", "100")
    path.write_bytes(path.read_bytes()[:-3])
    assert report()["ranges"][0]["count"] == 99
    for contents in [b"", b"plain text\n"]:
        path.write_bytes(contents)
        result = subprocess.run(["ingot", "report", path], capture_output=True)
        assert result.returncode == 1 and b"is not a Perfetto trace" in result.stderr
