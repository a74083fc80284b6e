#pragma once

#include <map>

#include "arguments.hpp"
#include "library.hpp"
#include "support/findings.hpp"

namespace ingot::python {

// A kernel with values for its function constants. Its Python subclass is told of what a call
// finds, through `_report`, and of its failure, through `_explain`. Every method needs the GIL.
class Kernel {
 public:
  // The kernel must use each of its own constants, which win over the library's.
  Kernel(Library& library, const std::string& name, const nb::dict& libraryConstants,
         const nb::dict& ownConstants, bool checksBounds);

  // From now on, calls on every thread have these checks.
  static void setChecks(FindingScope::Checks checks) { checks_ = checks; }

  const abi::FunctionInfo& info() const { return function_.code->info; }
  std::span<const Parameter> parameters() const { return parameters_; }
  // There is a name for each parameter.
  void setPythonNames(const std::vector<std::string>& names);
  const runtime::Pipeline& plainCpuPipeline();

  void call(nb::handle self, const nb::args& positional, const nb::kwargs& named);
  // Runs it with no checks, and returns the seconds that the device took each time.
  std::vector<double> time(nb::handle self, unsigned runs, const nb::tuple& positional,
                           const nb::dict& named);

 private:
  using PipelineRef = std::shared_ptr<const runtime::Pipeline>;

  // The FindingScope of these checks is open.
  const PipelineRef& pipelineFor(DeviceId id, calls::Bounds bounds, FindingScope::Checks checks);

  static inline FindingScope::Checks checks_ = FindingScope::Checks::AsItIs;

  abi::SpecializedFunction function_;
  std::vector<Parameter> parameters_;
  bool checksBounds_;
  std::map<std::tuple<DeviceId, calls::Bounds, FindingScope::Checks>, PipelineRef> pipelines_;
};

}  // namespace ingot::python
