#pragma once

#include "backends/cuda/context.hpp"

namespace ingot::cuda {

// Makes a graph of launches that run one after another.
class GraphBuilder {
 public:
  static Result<GraphBuilder> create();

  // Copies the arguments.
  Status add(const KernelLaunch& launch);

  Result<GraphHandle> instantiate() const;

 private:
  std::unique_ptr<CUgraph_st, Destroy> graph_;
  CUgraphNode last_ = nullptr;
};

}  // namespace ingot::cuda
