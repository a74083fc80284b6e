"""Reads a trace with Perfetto's own schema, and pairs its events as Perfetto does."""

from collections import defaultdict
from dataclasses import dataclass, field

from perfetto.protos.perfetto.trace import perfetto_trace_pb2 as schema


@dataclass
class Slice:
    name: str
    track: int
    start: int
    depth: int
    categories: list
    flows_out: list
    flows_in: list
    is_instant: bool
    end: int | None = None
    args: dict = field(default_factory=dict)


class Trace:
    def __init__(self, path):
        packets = schema.Trace.FromString(path.read_bytes()).packet
        self.tracks = {}
        events = []
        clocks, default_clock = set(), None
        for packet in packets:
            assert packet.trusted_packet_sequence_id == 1
            clocks.update(clock.clock_id for clock in packet.clock_snapshot.clocks)
            if packet.sequence_flags & packet.SEQ_INCREMENTAL_STATE_CLEARED:
                default_clock = packet.trace_packet_defaults.timestamp_clock_id
            if packet.HasField("track_descriptor"):
                self.tracks[packet.track_descriptor.uuid] = packet.track_descriptor
            if packet.HasField("track_event"):
                assert default_clock in clocks, "Perfetto would drop this event"
                assert packet.track_event.track_uuid in self.tracks
                events.append((packet.timestamp, packet.track_event))

        self.slices = []
        self.samples = defaultdict(list)
        stacks = defaultdict(list)
        for time, event in sorted(events, key=lambda pair: pair[0]):
            if event.type == event.TYPE_COUNTER:
                track = self.tracks[event.track_uuid]
                assert track.HasField("counter"), "Perfetto would drop this sample"
                value = getattr(event, event.WhichOneof("counter_value_field"))
                self.samples[track.name].append((time, value))
                continue
            stack = stacks[event.track_uuid]
            if event.type != event.TYPE_SLICE_END:
                assert isinstance(event.name, str), "the name is not UTF-8"
                stack.append(
                    Slice(
                        event.name,
                        event.track_uuid,
                        time,
                        len(stack),
                        list(event.categories),
                        list(event.flow_ids),
                        list(event.terminating_flow_ids),
                        event.type == event.TYPE_INSTANT,
                    )
                )
                self.slices.append(stack[-1])
            for note in event.debug_annotations:
                stack[-1].args[note.name] = getattr(note, note.WhichOneof("value"))
            if event.type != event.TYPE_SLICE_BEGIN:
                stack.pop().end = time
        assert not any(stacks.values()), "a slice never ends"

    def named(self, name):
        return [piece for piece in self.slices if piece.name == name]

    def one(self, name):
        (piece,) = self.named(name)
        return piece

    def on_queues(self):
        return [s for s in self.slices if self.tracks[s.track].description == "A command queue"]
