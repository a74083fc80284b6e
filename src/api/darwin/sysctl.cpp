#include <fmt/core.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>
#include <string>

#include "api/darwin/version.hpp"
#include "support/host_limits.hpp"
#include "support/processor/name.hpp"
#include "support/processor/processor.hpp"

namespace {

template <class T>
std::string bytesOf(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string terminated(std::string text) { return std::move(text += '\0'); }

// The value on a line such as "TracerPid: ..." of a file in /proc.
std::string fieldOf(const char* path, std::string_view name) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const size_t start = line.find_first_not_of(" \t:", name.size());
    if (line.starts_with(name) && start != std::string::npos) return line.substr(start);
  }
  return "";
}

std::optional<std::string> valueOf(std::string_view name) {
  for (const char* count : {"hw.ncpu", "hw.activecpu", "hw.logicalcpu", "hw.logicalcpu_max",
                            "hw.physicalcpu", "hw.physicalcpu_max", "hw.perflevel0.logicalcpu",
                            "hw.perflevel0.physicalcpu", "machdep.cpu.core_count"}) {
    if (name == count) return bytesOf<int32_t>(ingot::usableProcessors());
  }
  if (name == "hw.nperflevels") return bytesOf<int32_t>(1);
  if (name == "hw.memsize") return bytesOf<uint64_t>(ingot::usableMemoryBytes());
  if (name == "hw.pagesize") return bytesOf<int64_t>(sysconf(_SC_PAGESIZE));
  if (name == "hw.cachelinesize") return bytesOf<int64_t>(sysconf(_SC_LEVEL1_DCACHE_LINESIZE));
  if (name == "hw.l1dcachesize") return bytesOf<int64_t>(sysconf(_SC_LEVEL1_DCACHE_SIZE));
  if (name == "hw.l2cachesize") return bytesOf<int64_t>(sysconf(_SC_LEVEL2_CACHE_SIZE));
  if (name == "machdep.cpu.brand_string") return terminated(ingot::processorName());
  if (name == "kern.osproductversion")
    return terminated(
        fmt::format("{}.{}", ingot::api::kSystemVersion, ingot::api::kSystemMinorVersion));
  if (name == "hw.machine" || name == "hw.model")
    return terminated(std::string(ingot::kArchitectureName));
  return std::nullopt;
}

std::optional<std::string> valueOf(const int* name, unsigned length) {
  if (length == 4 && name[0] == CTL_KERN && name[1] == KERN_PROC && name[2] == KERN_PROC_PID) {
    const std::string tracer =
        fieldOf(fmt::format("/proc/{}/status", name[3]).c_str(), "TracerPid");
    return bytesOf(kinfo_proc{{tracer.empty() || tracer == "0" ? 0 : P_TRACED}});
  }
  if (length != 2 || name[0] != CTL_HW) return std::nullopt;
  switch (name[1]) {
    case HW_NCPU:
    case HW_AVAILCPU: return valueOf("hw.ncpu");
    case HW_PAGESIZE: return bytesOf<int32_t>(sysconf(_SC_PAGESIZE));
    case HW_MEMSIZE: return valueOf("hw.memsize");
    default: return std::nullopt;
  }
}

// With no buffer, the caller asks only for the size.
int answer(const std::optional<std::string>& bytes, void* value, size_t* size, void* newValue) {
  int failure = 0;
  if (!bytes) {
    failure = ENOENT;
  } else if (newValue != nullptr) {
    failure = EPERM;
  } else if (value != nullptr && *size < bytes->size()) {
    failure = ENOMEM;
  }
  if (failure != 0) {
    errno = failure;
    return -1;
  }
  if (value != nullptr) std::memcpy(value, bytes->data(), bytes->size());
  if (size != nullptr) *size = bytes->size();
  return 0;
}

}  // namespace

int sysctlbyname(const char* name, void* value, size_t* size, void* newValue, size_t) {
  return answer(valueOf(name), value, size, newValue);
}

int sysctl(int* name, unsigned length, void* value, size_t* size, void* newValue, size_t) {
  return answer(valueOf(name, length), value, size, newValue);
}
