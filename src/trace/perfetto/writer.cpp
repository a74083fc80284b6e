#include "trace/perfetto/writer.hpp"

#include <fcntl.h>
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <protozero/buffer_fixed.hpp>
#include <protozero/pbf_builder.hpp>
#include <tuple>

#include "support/clock.hpp"
#include "support/text.hpp"

namespace ingot::trace {
namespace {

using namespace perfetto;

template <class Message>
using Builder = protozero::basic_pbf_builder<protozero::fixed_size_buffer_adaptor, Message>;

constexpr size_t kBufferBytes = 256 << 10;
constexpr uint32_t kSequence = 1;

// Bounds on a packet's size. A byte of text may be replaced by three, or start an annotation.
constexpr size_t kPacketBytes = 512;
constexpr size_t kBytesPerTextByte = 16;

// A packet with a name up to this long has lengths of one byte.
constexpr size_t kMaxPlainName = 80;

// ASCII, with no further fields.
bool isPlain(std::string_view text) {
  return std::ranges::all_of(text, [](signed char byte) { return byte > 0; });
}

template <class Message>
void addText(Builder<Message>& message, Message field, std::string_view text) {
  if (isPlain(text)) {
    message.add_string(field, text.data(), text.size());
  } else {
    message.add_string(field, repairUtf8(text));
  }
}

template <class Fill>
void annotate(Builder<TrackEvent>& event, std::string_view name, Fill fill) {
  Builder<Annotation> annotation(event, TrackEvent::Annotation);
  addText(annotation, Annotation::Name, name);
  fill(annotation);
}

void addFields(Builder<TrackEvent>& event, std::string_view fields) {
  while (!fields.empty()) {
    const Field field = takeField(fields);
    annotate(event, field.key, [&](Builder<Annotation>& to) {
      if (const auto* text = std::get_if<std::string_view>(&field.value))
        addText(to, Annotation::String, *text);
      if (const auto* number = std::get_if<int64_t>(&field.value))
        to.add_int64(Annotation::Int, *number);
      if (const auto* number = std::get_if<uint64_t>(&field.value))
        to.add_uint64(Annotation::Uint, *number);
      if (const auto* number = std::get_if<double>(&field.value))
        to.add_double(Annotation::Double, *number);
    });
  }
}

void addPayload(Builder<Annotation>& annotation, int32_t type, uint64_t bits) {
  const auto low = static_cast<uint32_t>(bits);
  switch (type) {
    case NVTX_PAYLOAD_TYPE_UNSIGNED_INT64: return annotation.add_uint64(Annotation::Uint, bits);
    case NVTX_PAYLOAD_TYPE_UNSIGNED_INT32: return annotation.add_uint64(Annotation::Uint, low);
    case NVTX_PAYLOAD_TYPE_INT64: return annotation.add_int64(Annotation::Int, bits);
    case NVTX_PAYLOAD_TYPE_INT32:
      return annotation.add_int64(Annotation::Int, static_cast<int32_t>(low));
    case NVTX_PAYLOAD_TYPE_DOUBLE:
      return annotation.add_double(Annotation::Double, std::bit_cast<double>(bits));
    default: return annotation.add_double(Annotation::Double, std::bit_cast<float>(low));
  }
}

void addExtras(Builder<TrackEvent>& event, const Extras& extras) {
  if (extras.payloadType > NVTX_PAYLOAD_UNKNOWN && extras.payloadType <= NVTX_PAYLOAD_TYPE_FLOAT) {
    annotate(event, "payload",
             [&](auto& value) { addPayload(value, extras.payloadType, extras.payload); });
  }
  if (extras.category != 0) {
    annotate(event, "category",
             [&](auto& value) { value.add_uint64(Annotation::Uint, extras.category); });
  }
  if (extras.hasColor != 0) {
    annotate(event, "color", [&](auto& value) {
      value.add_string(Annotation::String, fmt::format("0x{:08X}", extras.color));
    });
  }
}

}  // namespace

Result<std::unique_ptr<PerfettoWriter>> PerfettoWriter::create(const std::string& path) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0)
    return fail(ErrorKind::InvalidArgument, "cannot write {}: {}", path, std::strerror(errno));
  std::unique_ptr<PerfettoWriter> writer(new PerfettoWriter(path, file));
  writer->addClock();
  return writer;
}

PerfettoWriter::PerfettoWriter(std::string path, int file)
    : path_(std::move(path)), file_(file), buffer_(kBufferBytes) {}

PerfettoWriter::~PerfettoWriter() { close(file_); }

template <class Fill>
[[gnu::flatten]] void PerfettoWriter::addPacket(size_t textBytes, Fill fill) {
  const size_t bound = kPacketBytes + textBytes * kBytesPerTextByte;
  if (used_ + bound > buffer_.size()) {
    std::ignore = flush();
    buffer_.resize(std::max(buffer_.size(), bound));
  }
  protozero::fixed_size_buffer_adaptor room(&buffer_[used_], bound);
  {
    Builder<Trace> trace(room);
    Builder<Packet> packet(trace, Trace::Packet);
    packet.add_uint32(Packet::Sequence, kSequence);
    fill(packet);
  }
  used_ += room.size();
}

// Perfetto drops events until the sequence's state is cleared, and those of a clock that it cannot
// relate to its own.
void PerfettoWriter::addClock() {
  addPacket(0, [](Builder<Packet>& packet) {
    timespec boot{};
    clock_gettime(CLOCK_BOOTTIME, &boot);
    Builder<ClockSnapshot> snapshot(packet, Packet::ClockSnapshot);
    snapshot.add_uint32(ClockSnapshot::PrimaryClock, kMonotonicClock);
    for (const auto& [id, time] :
         {std::pair{kMonotonicClock, hostNanoseconds()},
          std::pair{kBootClock, boot.tv_sec * uint64_t{1'000'000'000} + boot.tv_nsec}}) {
      Builder<Clock> clock(snapshot, ClockSnapshot::Clock);
      clock.add_uint32(Clock::Id, id);
      clock.add_uint64(Clock::Timestamp, time);
    }
  });
  addPacket(0, [](Builder<Packet>& packet) {
    packet.add_uint32(Packet::SequenceFlags, kStateCleared);
    Builder<Defaults>(packet, Packet::Defaults).add_uint32(Defaults::Clock, kMonotonicClock);
  });
}

void PerfettoWriter::describeProcess(uint64_t track, int32_t process, std::string_view name) {
  addPacket(name.size(), [&](Builder<Packet>& packet) {
    Builder<TrackDescriptor> descriptor(packet, Packet::TrackDescriptor);
    descriptor.add_uint64(TrackDescriptor::Uuid, track);
    Builder<ProcessDescriptor> details(descriptor, TrackDescriptor::Process);
    details.add_int32(ProcessDescriptor::Pid, process);
    addText(details, ProcessDescriptor::Name, name);
  });
}

void PerfettoWriter::describeThread(uint64_t track, int32_t process, int32_t thread,
                                    std::string_view name) {
  addPacket(name.size(), [&](Builder<Packet>& packet) {
    Builder<TrackDescriptor> descriptor(packet, Packet::TrackDescriptor);
    descriptor.add_uint64(TrackDescriptor::Uuid, track);
    Builder<ThreadDescriptor> details(descriptor, TrackDescriptor::Thread);
    details.add_int32(ThreadDescriptor::Pid, process);
    details.add_int32(ThreadDescriptor::Tid, thread);
    addText(details, ThreadDescriptor::Name, name);
  });
}

void PerfettoWriter::describeTrack(uint64_t track, uint64_t parent, std::string_view name,
                                   std::string_view description) {
  addPacket(name.size() + description.size(), [&](Builder<Packet>& packet) {
    Builder<TrackDescriptor> descriptor(packet, Packet::TrackDescriptor);
    descriptor.add_uint64(TrackDescriptor::Uuid, track);
    descriptor.add_uint64(TrackDescriptor::Parent, parent);
    addText(descriptor, TrackDescriptor::Name, name);
    addText(descriptor, TrackDescriptor::Description, description);
  });
}

void PerfettoWriter::describeCounter(uint64_t track, uint64_t parent, std::string_view name) {
  addPacket(name.size(), [&](Builder<Packet>& packet) {
    Builder<TrackDescriptor> descriptor(packet, Packet::TrackDescriptor);
    descriptor.add_uint64(TrackDescriptor::Uuid, track);
    descriptor.add_uint64(TrackDescriptor::Parent, parent);
    addText(descriptor, TrackDescriptor::Name, name);
    descriptor.add_message(TrackDescriptor::Counter, "", 0);
  });
}

void PerfettoWriter::begin(uint64_t track, uint64_t time, const Slice& slice) {
  addSlice(EventType::Begin, track, time, slice);
}

void PerfettoWriter::instant(uint64_t track, uint64_t time, const Slice& slice) {
  addSlice(EventType::Instant, track, time, slice);
}

// Most events have no more than this, and builders, which move each message once its length is
// known, take five times as long over it.
void PerfettoWriter::addPlainEvent(EventType type, uint64_t track, uint64_t time,
                                   std::string_view name) {
  if (used_ + kPacketBytes > buffer_.size()) std::ignore = flush();
  char* const first = &buffer_[used_];
  char* next = first;
  const auto addNumber = [&](uint64_t value) {
    next += protozero::add_varint_to_buffer(next, value);
  };
  const auto addField = [&](auto field, uint64_t value) {
    addNumber(protozero::tag_and_type(field, protozero::pbf_wire_type::varint));
    addNumber(value);
  };
  const auto open = [&](auto field) {
    addNumber(protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited));
    return next++;
  };
  char* const packetLength = open(Trace::Packet);
  addField(Packet::Sequence, kSequence);
  addField(Packet::Timestamp, time);
  char* const eventLength = open(Packet::TrackEvent);
  addField(TrackEvent::Type, static_cast<uint64_t>(type));
  addField(TrackEvent::Track, track);
  if (type != EventType::End) {
    *open(TrackEvent::Name) = static_cast<char>(name.size());
    next = std::ranges::copy(name, next).out;
  }
  for (char* length : {packetLength, eventLength}) *length = static_cast<char>(next - length - 1);
  used_ += next - first;
}

void PerfettoWriter::addSlice(EventType type, uint64_t track, uint64_t time, const Slice& slice) {
  if (slice.extras == nullptr && slice.category.empty() && (slice.flowIn | slice.flowOut) == 0 &&
      slice.text.size() <= kMaxPlainName && isPlain(slice.text)) {
    return addPlainEvent(type, track, time, slice.text);
  }
  addPacket(slice.text.size() + slice.category.size(), [&](Builder<Packet>& packet) {
    packet.add_uint64(Packet::Timestamp, time);
    Builder<TrackEvent> event(packet, Packet::TrackEvent);
    event.add_enum(TrackEvent::Type, static_cast<int32_t>(type));
    event.add_uint64(TrackEvent::Track, track);
    std::string_view text = slice.text;
    const std::string_view name = takePart(text);
    if (type != EventType::End) {
      addText(event, TrackEvent::Name, name);
    } else if (!name.empty()) {
      annotate(event, "name at end",
               [&](auto& value) { addText(value, Annotation::String, name); });
    }
    addFields(event, text);
    if (!slice.category.empty()) addText(event, TrackEvent::Category, slice.category);
    if (slice.extras != nullptr) addExtras(event, *slice.extras);
    if (slice.flowOut != 0) event.add_fixed64(TrackEvent::Flow, slice.flowOut);
    if (slice.flowIn != 0) event.add_fixed64(TrackEvent::TerminatingFlow, slice.flowIn);
  });
}

void PerfettoWriter::end(uint64_t track, uint64_t time, std::string_view text) {
  if (text.empty()) return addPlainEvent(EventType::End, track, time, {});
  addSlice(EventType::End, track, time, {text});
}

void PerfettoWriter::endUnfinished(uint64_t track, uint64_t time) {
  addPacket(0, [&](Builder<Packet>& packet) {
    packet.add_uint64(Packet::Timestamp, time);
    Builder<TrackEvent> event(packet, Packet::TrackEvent);
    event.add_enum(TrackEvent::Type, static_cast<int32_t>(EventType::End));
    event.add_uint64(TrackEvent::Track, track);
    annotate(event, "unfinished", [](auto& value) { value.add_bool(Annotation::Bool, true); });
  });
}

void PerfettoWriter::sample(uint64_t track, uint64_t time, const Field& number) {
  addPacket(0, [&](Builder<Packet>& packet) {
    packet.add_uint64(Packet::Timestamp, time);
    Builder<TrackEvent> event(packet, Packet::TrackEvent);
    event.add_enum(TrackEvent::Type, static_cast<int32_t>(EventType::Counter));
    event.add_uint64(TrackEvent::Track, track);
    if (const auto* value = std::get_if<int64_t>(&number.value))
      event.add_int64(TrackEvent::CounterValue, *value);
    if (const auto* value = std::get_if<uint64_t>(&number.value))
      event.add_double(TrackEvent::RealCounterValue, static_cast<double>(*value));
    if (const auto* value = std::get_if<double>(&number.value))
      event.add_double(TrackEvent::RealCounterValue, *value);
  });
}

Status PerfettoWriter::flush() {
  const size_t size = std::exchange(used_, 0);
  // A pipe or a device has nothing to drop, and says so with EINVAL.
  if (status_ && written_ == 0 && ftruncate(file_, 0) != 0 && errno != EINVAL)
    status_ = fail(ErrorKind::Internal, "cannot write {}: {}", path_, std::strerror(errno));
  for (size_t done = 0; status_ && done < size;) {
    const ssize_t count = write(file_, &buffer_[done], size - done);
    if (count >= 0) {
      done += count;
    } else if (errno != EINTR) {
      status_ = fail(ErrorKind::Internal, "cannot write {}: {}; the trace stops after {} bytes",
                     path_, std::strerror(errno), written_);
      std::ignore = ftruncate(file_, static_cast<off_t>(written_));
    }
  }
  if (status_) written_ += size;
  return status_;
}

}  // namespace ingot::trace
