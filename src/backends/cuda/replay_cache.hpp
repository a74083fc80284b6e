// A list of dispatches that keeps coming back, as an indirect command buffer's or a model's next
// token's does, becomes a CUDA graph. The driver starts a graph's kernels about twice as fast.
#pragma once

#include <list>
#include <memory>

#include "backends/cuda/context.hpp"
#include "hal/commands.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {

struct Replay {
  Block inlineData;  // Where the graph's kernels read it. It is not part of what must repeat.
  GraphHandle graph;
  uint32_t storeGranule;
};

// For one stream, whose order keeps a list's inline data from overwriting the last one's too soon.
class ReplayCache {
 public:
  ReplayCache(const Context& context, Pool& inlinePool)
      : context_(context), inlinePool_(inlinePool) {}

  // Null if the list is to be launched command by command.
  std::shared_ptr<const Replay> find(const hal::CommandList& list);

 private:
  struct Entry {
    std::array<uint64_t, 2> fingerprint;
    uint64_t sightings = 0;
    std::shared_ptr<const Replay> replay;
  };

  Result<std::shared_ptr<const Replay>> record(const hal::CommandList& list);

  const Context& context_;
  Pool& inlinePool_;
  std::list<Entry> entries_;  // The latest first.
};

}  // namespace ingot::cuda
