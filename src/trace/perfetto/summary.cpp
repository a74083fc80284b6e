#include "trace/perfetto/summary.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <protozero/pbf_message.hpp>
#include <unordered_map>

#include "trace/perfetto/schema.hpp"

namespace ingot::trace {
namespace {

using namespace perfetto;
using protozero::pbf_message;
using protozero::tag_and_type;

constexpr auto kVarint = protozero::pbf_wire_type::varint;
constexpr auto kBytes = protozero::pbf_wire_type::length_delimited;

constexpr size_t kChunkBytes = 1 << 20;
constexpr size_t kMaxPacketBytes = 64 << 20;

// The runtime's ranges that start with these are never inside one another.
constexpr auto kVerbsOfCompiling =
    std::to_array<std::string_view>({"compile", "translate", "build", "generate", "load"});

// How often each duration occurs. That is exact, and small: many durations need much time.
using Durations = std::unordered_map<uint64_t, uint64_t>;
using ByName = std::map<std::string, Durations, std::less<>>;

Statistics measure(const std::string& name, const std::string& domain, const Durations& durations) {
  std::vector<std::pair<uint64_t, uint64_t>> sorted(durations.begin(), durations.end());
  std::ranges::sort(sorted);
  Statistics result{.name = name, .domain = domain, .maximum = sorted.back().first};
  for (const auto& [duration, count] : sorted) {
    result.count += count;
    result.total += duration * count;
  }
  const auto nth = [&](uint64_t rank) {
    auto entry = sorted.begin();
    for (; rank >= entry->second; ++entry) rank -= entry->second;
    return entry->first;
  };
  result.median = (nth((result.count - 1) / 2) + nth(result.count / 2)) / 2;
  return result;
}

void addRows(std::vector<Statistics>& rows, const std::string& domain, const ByName& names) {
  for (const auto& [name, durations] : names) {
    if (!durations.empty()) rows.push_back(measure(name, domain, durations));
  }
}

Totals totalsOf(const Summary& summary) {
  Totals totals;
  for (const Statistics& row : summary.kernels) totals.kernels += row.total;
  for (const Statistics& row : summary.transfers) totals.transfers += row.total;
  for (const Statistics& row : summary.ranges) {
    if (row.domain != "ingot") continue;
    const std::string_view verb = std::string_view(row.name).substr(0, row.name.find(' '));
    if (verb == "commit") totals.commits += row.total;
    if (std::ranges::count(kVerbsOfCompiling, verb) != 0) totals.compiling += row.total;
  }
  return totals;
}

class Summarizer {
 public:
  void addPacket(pbf_message<Packet> packet) {
    uint64_t time = 0;
    std::optional<protozero::data_view> event;
    while (packet.next()) {
      switch (packet.tag_and_type()) {
        case tag_and_type(Packet::Timestamp, kVarint): time = packet.get_uint64(); break;
        case tag_and_type(Packet::TrackEvent, kBytes): event = packet.get_view(); break;
        case tag_and_type(Packet::TrackDescriptor, kBytes): addTrack(packet.get_view()); break;
        default: packet.skip();
      }
    }
    if (event) addEvent(time, *event);
  }

  Summary summary() const {
    Summary summary;
    for (const auto& [domain, names] : ranges_) addRows(summary.ranges, domain, names);
    addRows(summary.kernels, "", kernels_);
    addRows(summary.transfers, "", transfers_);
    summary.totals = totalsOf(summary);
    summary.totals.idle = idle_;
    for (auto* rows : {&summary.ranges, &summary.kernels, &summary.transfers})
      std::ranges::sort(*rows, [](const Statistics& a, const Statistics& b) {
        return std::tie(b.total, a.domain, a.name) < std::tie(a.total, b.domain, b.name);
      });
    return summary;
  }

 private:
  struct Open {
    uint64_t start;
    Durations* durations;  // Null for a slice that is in no row.
  };

  struct Track {
    bool isQueue = false;
    ByName* ranges = nullptr;
    std::vector<Open> open;
    std::optional<uint64_t> idleSince;
  };

  static std::string_view textOf(protozero::data_view view) { return {view.data(), view.size()}; }

  void addTrack(pbf_message<TrackDescriptor> descriptor) {
    uint64_t uuid = 0;
    std::string_view name;
    std::string_view description;
    while (descriptor.next()) {
      switch (descriptor.tag_and_type()) {
        case tag_and_type(TrackDescriptor::Uuid, kVarint): uuid = descriptor.get_uint64(); break;
        case tag_and_type(TrackDescriptor::Name, kBytes):
          name = textOf(descriptor.get_view());
          break;
        case tag_and_type(TrackDescriptor::Description, kBytes):
          description = textOf(descriptor.get_view());
          break;
        default: descriptor.skip();
      }
    }
    Track& track = tracks_[uuid];
    track.isQueue = description == kQueueTrack;
    track.ranges = &ranges_[std::string(description == kDomainTrack ? name : "")];
  }

  void addEvent(uint64_t time, pbf_message<TrackEvent> event) {
    int32_t type = 0;
    uint64_t uuid = 0;
    std::string_view name;
    std::string_view category;
    while (event.next()) {
      switch (event.tag_and_type()) {
        case tag_and_type(TrackEvent::Type, kVarint): type = event.get_enum(); break;
        case tag_and_type(TrackEvent::Track, kVarint): uuid = event.get_uint64(); break;
        case tag_and_type(TrackEvent::Name, kBytes): name = textOf(event.get_view()); break;
        case tag_and_type(TrackEvent::Category, kBytes): category = textOf(event.get_view()); break;
        default: event.skip();
      }
    }
    const auto found = tracks_.find(uuid);
    if (found == tracks_.end()) return;
    Track& track = found->second;
    if (type == static_cast<int32_t>(EventType::Begin)) {
      ByName* rows = !track.isQueue                  ? track.ranges
                     : category == kKernelCategory   ? &kernels_
                     : category == kTransferCategory ? &transfers_
                                                     : nullptr;
      if (rows == nullptr && track.idleSince) idle_ += time - std::min(*track.idleSince, time);
      track.open.push_back({time, rows != nullptr ? &rowOf(*rows, name) : nullptr});
    } else if (type == static_cast<int32_t>(EventType::End) && !track.open.empty()) {
      const auto [start, durations] = track.open.back();
      track.open.pop_back();
      if (durations != nullptr) {
        ++(*durations)[time - std::min(start, time)];
      } else {
        track.idleSince = time;
      }
    }
  }

  static Durations& rowOf(ByName& rows, std::string_view name) {
    const auto found = rows.find(name);
    return found != rows.end() ? found->second : rows[std::string(name)];
  }

  std::unordered_map<uint64_t, Track> tracks_;
  std::map<std::string, ByName> ranges_;
  ByName kernels_;
  ByName transfers_;
  uint64_t idle_ = 0;
};

// Returns the number of bytes in the whole packets at the start.
size_t addWholePackets(std::string_view bytes, Summarizer& summarizer) {
  pbf_message<Trace> trace(bytes.data(), bytes.size());
  for (;;) {
    const size_t whole = bytes.size() - trace.length();
    protozero::data_view packet;
    try {
      if (!trace.next()) return whole;
      if (trace.tag_and_type() != tag_and_type(Trace::Packet, kBytes))
        throw protozero::invalid_tag_exception();
      packet = trace.get_view();
    } catch (const protozero::end_of_buffer_exception&) {
      return whole;
    }
    summarizer.addPacket(packet);
  }
}

}  // namespace

Result<Summary> summarize(const std::string& path) {
  const auto unreadable = [&] {
    return fail(ErrorKind::NotFound, "cannot read {}: {}", path, std::strerror(errno));
  };
  const auto foreign = [&] {
    return fail(ErrorKind::InvalidArgument, "{} is not a Perfetto trace, or is damaged", path);
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) return unreadable();

  Summarizer summarizer;
  std::string pending;
  bool hasPackets = false;
  while (std::feof(file.get()) == 0) {
    const size_t kept = pending.size();
    if (kept > kMaxPacketBytes) return foreign();
    pending.resize(kept + kChunkBytes);
    pending.resize(kept + std::fread(&pending[kept], 1, kChunkBytes, file.get()));
    if (std::ferror(file.get()) != 0) return unreadable();
    try {
      const size_t whole = addWholePackets(pending, summarizer);
      hasPackets |= whole != 0;
      pending.erase(0, whole);
    } catch (const protozero::exception&) {
      return foreign();
    }
  }
  if (!hasPackets) return foreign();
  Summary summary = summarizer.summary();
  summary.isCutShort = !pending.empty();
  return summary;
}

}  // namespace ingot::trace
