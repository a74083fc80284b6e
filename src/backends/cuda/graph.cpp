#include "backends/cuda/graph.hpp"

namespace ingot::cuda {

namespace {

constexpr std::string_view kAction = "make a graph";

KernelLaunch nodeParameters(const Launch& launch, void** arguments) {
  return {launch.function, launch.blocks, {launch.threads, 1, 1}, launch.sharedBytes, arguments};
}

}  // namespace

Result<Graph> Graph::create(std::vector<Launch> launches) {
  CUgraph handle = nullptr;
  INGOT_TRY(check(driver().cuGraphCreate(&handle, 0), kAction));
  Graph graph;
  graph.graph_.reset(handle);
  graph.launches_ = std::move(launches);
  for (Launch& launch : graph.launches_)
    INGOT_TRY(graph.addNode(launch, launch.mayStartEarly && hasEarlyStartEdges()));
  CUgraphExec executable = nullptr;
  INGOT_TRY(check(driver().cuGraphInstantiateWithFlags(&executable, handle, 0), kAction));
  graph.executable_.reset(executable);
  return graph;
}

Status Graph::addNode(Launch& launch, bool startsEarly) {
  void* argument = &launch.parameters;
  const KernelLaunch parameters = nodeParameters(launch, &argument);
  CUgraphNode previous = nodes_.empty() ? nullptr : nodes_.back();
  CUgraphNode& node = nodes_.emplace_back();
  INGOT_TRY(
      check(driver().cuGraphAddKernelNode(&node, graph_.get(), &previous,
                                          previous != nullptr && !startsEarly ? 1 : 0, &parameters),
            kAction));
  if (previous == nullptr || !startsEarly) return {};
  const EarlyStartEdge edge;
  return check(driver().cuGraphAddDependencies(graph_.get(), &previous, &node, &edge, 1), kAction);
}

Status Graph::update(size_t index, const Launch& launch) {
  if (launches_[index] == launch) return {};
  launches_[index] = launch;
  void* argument = &launches_[index].parameters;
  const KernelLaunch parameters = nodeParameters(launch, &argument);
  return check(
      driver().cuGraphExecKernelNodeSetParams(executable_.get(), nodes_[index], &parameters),
      kAction);
}

}  // namespace ingot::cuda
