#pragma once

#include <vector>

#include "backends/cuda/launches.hpp"

namespace ingot::cuda {

// A chain of launches, which the driver starts as one.
class Graph {
 public:
  static Result<Graph> create(std::vector<Launch> launches);

  // Changes one launch, but not its function, for the runs that are enqueued from now on.
  Status update(size_t index, const Launch& launch);

  CUresult enqueue(CUstream stream) const {
    return driver().cuGraphLaunch(executable_.get(), stream);
  }

 private:
  Status addNode(Launch& launch, bool startsEarly);

  std::unique_ptr<CUgraph_st, Destroy> graph_;  // It owns the nodes.
  std::vector<CUgraphNode> nodes_;
  std::vector<Launch> launches_;
  GraphHandle executable_;
};

}  // namespace ingot::cuda
