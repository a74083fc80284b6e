#include "backends/cuda/graph.hpp"

namespace ingot::cuda {

namespace {

constexpr std::string_view kAction = "make a graph";

}  // namespace

Result<GraphBuilder> GraphBuilder::create() {
  CUgraph graph = nullptr;
  INGOT_TRY(check(driver().cuGraphCreate(&graph, 0), kAction));
  GraphBuilder builder;
  builder.graph_.reset(graph);
  return builder;
}

Status GraphBuilder::add(const KernelLaunch& launch) {
  CUgraphNode previous = last_;
  return check(driver().cuGraphAddKernelNode(&last_, graph_.get(), &previous,
                                             previous != nullptr ? 1 : 0, &launch),
               kAction);
}

Result<GraphHandle> GraphBuilder::instantiate() const {
  CUgraphExec executable = nullptr;
  INGOT_TRY(check(driver().cuGraphInstantiateWithFlags(&executable, graph_.get(), 0), kAction));
  return GraphHandle(executable);
}

}  // namespace ingot::cuda
