#include "backends/cuda/launches.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "backends/cuda/program.hpp"
#include "support/findings.hpp"
#include "support/math.hpp"
#include "support/profile_log.hpp"

namespace ingot::cuda {

namespace {

constexpr abi::Size3 kMaxBlocks{0x7fff'ffff, 0xffff, 0xffff};

Result<uint32_t> blocksPerMultiprocessor(const Launch& launch) {
  int blocks = 0;
  INGOT_TRY(check(driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(
                      &blocks, launch.function, launch.threads, launch.sharedBytes),
                  "describe a kernel"));
  return blocks;
}

// Blocks that start early crowd onto the multiprocessors that are free first. A product of matrices
// loses more by that than it gains.
bool mayStartEarly(const Program& program) {
  return program.canStartEarly() && !program.usesTensorCores();
}

Status logFacts(const Context& context, const Program& program, const Launch& launch) {
  const auto threads = static_cast<uint32_t>(abi::volume(launch.parameters.launch.grid.groupSize));
  if (!isFirstMention(fmt::format("facts {} {} {}", program.serial(), threads, launch.sharedBytes)))
    return {};
  constexpr std::string_view kAction = "describe a kernel";
  int registers = 0;
  int localBytes = 0;
  INGOT_TRY(
      check(driver().cuFuncGetAttribute(&registers, FunctionAttribute::Registers, launch.function),
            kAction));
  INGOT_TRY(check(
      driver().cuFuncGetAttribute(&localBytes, FunctionAttribute::LocalBytes, launch.function),
      kAction));
  INGOT_LET(groups, blocksPerMultiprocessor(launch));
  logGpuFacts(program.kernel().name(), {.groupThreads = threads,
                                        .groupMemoryBytes = launch.sharedBytes,
                                        .registers = static_cast<uint32_t>(registers),
                                        .localBytes = static_cast<uint32_t>(localBytes),
                                        .residentThreads = groups * launch.threads,
                                        .mostResidentThreads = context.facts().residentThreads /
                                                               context.facts().multiprocessors,
                                        .usesTensorCores = program.usesTensorCores()});
  return {};
}

}  // namespace

bool operator==(const Launch& a, const Launch& b) {
  static_assert(std::has_unique_object_representations_v<abi::PtxParameters>);
  return a.function == b.function && a.blocks == b.blocks && a.threads == b.threads &&
         a.sharedBytes == b.sharedBytes &&
         std::memcmp(&a.parameters, &b.parameters, sizeof a.parameters) == 0;
}

Status forEachLaunch(const Context& context, const hal::Dispatch& dispatch,
                     const ListAddresses& addresses, const std::function<Status(Launch&)>& take) {
  const Program& program = Program::of(dispatch);
  const abi::Grid& grid = dispatch.grid;
  const uint32_t threads = alignUp(abi::volume(grid.groupSize), abi::kSimdWidth);
  const uint32_t residentGroups =
      context.facts().residentThreads / std::max(threads, kThreadsPerBlockSlot);
  Launch launch{.function = program.module().entry(),
                .threads = threads,
                .sharedBytes = program.sharedBytes(dispatch.dynamicGroupMemory),
                .mayStartEarly = mayStartEarly(program),
                .parameters = {.launch = dispatch.resolved(addresses.inlineData),
                               .prefetchDistance = 2 * residentGroups,
                               .mayOverlap = dispatch.mayOverlap,
                               .admitsNext = !isLong(grid)}};
  abi::PtxParameters& parameters = launch.parameters;
  if (isProfiled()) INGOT_TRY(logFacts(context, program, launch));

  // No more blocks than run at once, so that a group may wait for an earlier one. Idle blocks take
  // time too, so there are fewer while the grids are small.
  if (dispatch.indirectGroups != 0) {
    INGOT_LET(blocks, blocksPerMultiprocessor(launch));
    launch.blocks = {std::max(blocks, 1U) * context.facts().multiprocessors, 1, 1};
    if (program.hadFewGroups) launch.blocks[0] = std::min(launch.blocks[0], abi::kFewGroups);
    parameters.tag = dispatch.indirectIndex + 1;
    parameters.indirectGroups = dispatch.indirectGroups;
    parameters.gridReport = addresses.gridReport;
    return take(launch);
  }

  auto& [x, y, z] = parameters.firstGroup;
  const auto blocks = [&](size_t axis) {
    return std::min(kMaxBlocks[axis], grid.groups[axis] - parameters.firstGroup[axis]);
  };
  for (z = 0; z < grid.groups[2]; z += blocks(2)) {
    for (y = 0; y < grid.groups[1]; y += blocks(1)) {
      for (x = 0; x < grid.groups[0]; x += blocks(0)) {
        launch.blocks = {blocks(0), blocks(1), blocks(2)};
        INGOT_TRY(take(launch));
      }
    }
  }
  return {};
}

bool isOneLaunch(const hal::Dispatch& dispatch) {
  return std::ranges::equal(dispatch.grid.groups, kMaxBlocks, std::less_equal());
}

uint32_t storeGranuleOf(const hal::CommandList& list) {
  uint64_t granule = abi::kMaxStoreGranule;
  for (const hal::Command& command : list.commands) {
    if (const auto* dispatch = std::get_if<hal::Dispatch>(&command)) {
      granule = std::gcd(granule, Program::of(*dispatch).storeGranule());
    } else if (const auto* copy = std::get_if<hal::Copy>(&command)) {
      granule = std::gcd(granule, copy->destination | copy->size | copy->destinationStride);
    } else if (const auto* fill = std::get_if<hal::Fill>(&command)) {
      granule = std::gcd(granule, fill->destination | fill->size);
    }
  }
  return granule;
}

}  // namespace ingot::cuda
