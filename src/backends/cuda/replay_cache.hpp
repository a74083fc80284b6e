// A sequence of kernels that keeps coming back, as an indirect command buffer's or a model's next
// token's does, becomes a CUDA graph. Changing a launch in it takes a fraction of the time of
// making one.
#pragma once

#include <list>
#include <memory>

#include "backends/cuda/graph.hpp"
#include "hal/commands.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {

struct Replay {
  PoolBlock inlineData;  // Where the graph's kernels read it.
  Graph graph;
};

// For one stream, whose order keeps a list's inline data from overwriting the last one's too soon.
class ReplayCache {
 public:
  ReplayCache(const Context& context, Pool& inlinePool)
      : context_(context), inlinePool_(inlinePool) {}

  // A graph that runs this list, until the next call. Null if the list is to be launched command by
  // command.
  std::shared_ptr<const Replay> find(const hal::CommandList& list, CUdeviceptr gridReport);

 private:
  struct Entry {
    std::array<uint64_t, 2> shape;
    uint64_t sightings = 0;
    std::shared_ptr<Replay> replay;
  };

  Status forEachLaunchOf(const hal::CommandList& list, const ListAddresses& addresses,
                         const std::function<Status(Launch&)>& take) const;
  Result<std::shared_ptr<Replay>> record(const hal::CommandList& list, CUdeviceptr gridReport);
  Status update(Replay& replay, const hal::CommandList& list, CUdeviceptr gridReport) const;

  const Context& context_;
  Pool& inlinePool_;
  std::list<Entry> entries_;  // The latest first.
};

}  // namespace ingot::cuda
