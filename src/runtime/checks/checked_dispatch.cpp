#include "runtime/checks/checked_dispatch.hpp"

#include "runtime/textures/texture.hpp"

namespace ingot::runtime {
namespace {

// Where a refused access goes. Each lane has its own, since all may be vetted before any is used.
uint64_t zerosFor(const abi::Site& site, uint32_t lane) {
  struct alignas(abi::kMaxVettedBytes) Sink {
    std::array<std::byte, abi::kMaxVettedBytes> bytes;
  };
  // On the heap, since a library that is opened at run time gets little static thread storage.
  thread_local std::vector<std::array<Sink, abi::kSimdWidth>> sinks(2);
  return reinterpret_cast<uint64_t>(&(sinks[site.isWrite][lane] = {}));
}

}  // namespace

CheckedDispatch::CheckedDispatch(std::shared_ptr<const Pipeline> pipeline,
                                 const BindingTable& table, const abi::Grid& grid,
                                 std::unique_ptr<hal::Memory> memory, abi::Validation& validation)
    : Checker{vetAccess},
      arguments_(std::move(pipeline), table),
      sites_(this->pipeline().usage().checks.sites),
      memory_(std::move(memory)),
      validation_(validation),
      stack_(isUnderCheck() ? CallStack::capture() : CallStack()) {
  validation.checker = this;
  for (uint32_t index = 0; index < abi::kBufferSlots; ++index)
    validation.slots[index] = {table.slot(index).offset, table.slot(index).size};
  for (uint32_t index = 0; index < abi::kGroupMemorySlots; ++index) {
    validation.slots[abi::kFirstGroupMemoryTarget + index].size =
        this->pipeline().groupMemoryAt(index, table, grid).value_or(0);
  }
}

uint64_t CheckedDispatch::vetAccess(Checker* checker, const abi::GroupRun* run, uint32_t groupX,
                                    uint32_t thread, uint32_t siteIndex, uint32_t target,
                                    uint64_t address, uint64_t start, uint64_t limit) {
  auto& self = *static_cast<CheckedDispatch*>(checker);
  const abi::Site& site = self.sites_[siteIndex];
  const uint32_t lane = thread % abi::kSimdWidth;
  if (site.bytes <= limit && address - start <= limit - site.bytes) {
    if (!site.isObserved) return address;
    const abi::Footprint footprint{.site = siteIndex, .slot = abi::kBufferSlots};
    std::array<uint64_t, abi::kSimdWidth> addresses;
    std::array<uint64_t, abi::kSimdWidth> sizes;
    addresses[lane] = address;
    sizes[lane] = site.bytes;
    run->observer->observe(run->observer, run, groupX, thread / abi::kSimdWidth, &footprint,
                           1U << lane, addresses.data(), sizes.data());
    return address;
  }
  const RunningGroup group{.position = {groupX, run->first[1], run->first[2]}, .size = run->size};
  const ThreadPlace place = group.placeOf(thread);
  self.noteBadAccess(siteIndex, {.target = target,
                                 .offset = static_cast<int64_t>(address - start),
                                 .bytes = site.bytes,
                                 .thread = place.thread,
                                 .group = place.group});
  return zerosFor(site, lane);
}

void CheckedDispatch::noteBadAccess(uint32_t site, const abi::BadAccess& bad) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, isNew] = badAccesses_.try_emplace({site, bad.target}, bad);
  entry->second.count = isNew ? 1 : std::max(entry->second.count + 1, entry->second.count);
}

CheckedDispatch::Target CheckedDispatch::targetOf(uint32_t target, Allocations allocations) const {
  if (target < abi::kBufferSlots) {
    const uint64_t size = validation_.slots[target].size;
    return {fmt::format("{} at index {}", arguments_.describeSlot(target, size), target), size};
  }
  if (target < abi::kFirstVariableTarget) {
    const uint64_t size = validation_.slots[target].size;
    return {fmt::format("the {} bytes of threadgroup memory at index {}", size,
                        target - abi::kFirstGroupMemoryTarget),
            size};
  }
  const auto& variables = pipeline().usage().checks.variables;
  if (const size_t index = target - abi::kFirstVariableTarget; index < variables.size())
    return {fmt::format("{} ({} bytes)", variables[index].description, variables[index].size),
            variables[index].size};
  if (const size_t index = target - abi::kFirstAllocationTarget - 1; index < allocations.size())
    return {allocations[index]->describe(), allocations[index]->size()};
  return {"no buffer"};
}

std::string CheckedDispatch::describeTexel(const abi::BadAccess& bad) const {
  const auto texture = pipeline().device().textures().find(bad.offset);
  return fmt::format("texel ({}, {}, {}) at level {} of {}", static_cast<int32_t>(bad.bytes),
                     static_cast<int32_t>(bad.bytes >> 32), bad.target & 0xFFFF, bad.target >> 16,
                     texture ? texture->describeForUser() : "no texture");
}

Finding CheckedDispatch::describe(const abi::Site& site, const abi::BadAccess& bad,
                                  Allocations allocations) const {
  const ThreadPlace place{bad.thread, bad.group};
  if (site.kind == abi::Site::Kind::Assertion)
    return describeFalseAssertion(arguments_.kernel(), site, place);
  const auto found = [&](const char* kind, const std::string& what) {
    Finding finding =
        findingAt(kind, arguments_.kernel(), site, fmt::format("{} {}", verbOf(site), what), place);
    finding.isHarmless = !site.isWrite || site.kind == abi::Site::Kind::Texel;
    return finding;
  };
  if (site.kind == abi::Site::Kind::Texel) return found("out-of-bounds", describeTexel(bad));
  const auto [target, size] = targetOf(bad.target, allocations);
  const std::string what =
      fmt::format("{} bytes at offset {} of {}", bad.bytes, bad.offset, target);
  const bool isWithin = bad.bytes <= size && static_cast<uint64_t>(bad.offset) <= size - bad.bytes;
  Finding finding = isWithin
                        ? found("not-resident", fmt::format("{}, which is not declared as {}", what,
                                                            site.isWrite ? "written" : "used"))
                        : found("out-of-bounds", what);
  // Only the numbers of arguments stay the same from one dispatch to the next.
  finding.identity += bad.target < abi::kFirstVariableTarget ? std::to_string(bad.target) : target;
  return finding;
}

void CheckedDispatch::report(Finding finding) const {
  if (isUnderCheck()) {
    finding.calls.insert(finding.calls.begin(), encodingCall());
  } else {
    finding.identity += fmt::format(" of pipeline {}", pipeline().id());
  }
  reportFinding(finding);
}

void CheckedDispatch::reportBadAccesses(Allocations allocations) const {
  const auto reportOne = [&](uint32_t site, const abi::BadAccess& bad) {
    if (bad.count == 0) return;
    Finding finding = describe(sites_[site], bad, allocations);
    finding.count = bad.count;
    report(std::move(finding));
  };
  for (const auto& [place, bad] : badAccesses_) reportOne(place.first, bad);
  for (uint32_t site = 0; site < sites_.size(); ++site)
    reportOne(site, reinterpret_cast<const abi::BadAccess*>(&validation_ + 1)[site]);
}

}  // namespace ingot::runtime
