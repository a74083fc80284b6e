#include "kernel.hpp"

#include "calls/signature.hpp"
#include "interrupts.hpp"
#include "runtime/commands/inline_queue.hpp"
#include "runtime/device_selection.hpp"
#include "runtime/programs/function_constants.hpp"
#include "values.hpp"

namespace ingot::python {
namespace {

using calls::Bounds;
using Checks = FindingScope::Checks;

// CUDA's handle for the stream that all blocking streams are in order with.
constexpr hal::ForeignStreams::Handle kLegacyStream = 1;

Result<std::vector<abi::ConstantValue>> constantsOf(const abi::FunctionInfo& kernel,
                                                    const nb::dict& shared, const nb::dict& own) {
  for (const auto [name, value] : own)
    INGOT_TRY(calls::findConstant(kernel, nb::str(name).c_str()));
  std::vector<abi::ConstantValue> values;
  for (const abi::FunctionConstant& constant : kernel.constants) {
    const nb::str name = toText(constant.name);
    const nb::object value = own.get(name, shared.get(name, nb::none()));
    if (value.is_none()) continue;
    values.push_back({constant.index, constant.dataType});
    const Status stored = appendValue(calls::typeOf(constant), value, values.back().bytes);
    if (!stored)
      return invalid("function constant {}: {}", calls::describe(constant), stored.error().message);
  }
  return values;
}

Status checkHasConstants(const abi::SpecializedFunction& kernel) {
  for (const abi::FunctionConstant& constant : kernel.code->info.constants) {
    if (!constant.required ||
        std::ranges::count(kernel.constants, constant.index, &abi::ConstantValue::index) != 0)
      continue;
    return invalid("kernel {} needs the function constant {}: call .with_constants({}=...) first",
                   kernel.code->info.name, calls::describe(constant), constant.name);
  }
  return {};
}

runtime::InlineQueue& queueFor(runtime::Device& device) {
  thread_local std::map<runtime::Device*, runtime::InlineQueue> queues;
  return queues.try_emplace(&device, device).first->second;
}

// Runs the call, after the work on the stream if there is one, and returns the device's time.
Result<hal::Interval> runToEnd(const calls::Call& call, const runtime::GridRequest& grid,
                               std::optional<hal::ForeignStreams::Handle> stream,
                               const Interruption* interruption) {
  runtime::Device& device = call.pipeline()->device();
  INGOT_LET(commands, call.encode(grid));
  commands->recording().commands().setInterruption(interruption);
  if (stream) {
    INGOT_LET(streams, device.backend().foreignStreams());
    INGOT_TRY(streams->finish(*stream));
  }
  return queueFor(device).run(*commands);
}

Status enqueue(const calls::Call& call, const runtime::GridRequest& grid,
               hal::ForeignStreams::Handle stream) {
  INGOT_LET(commands, call.encode(grid));
  return queueFor(call.pipeline()->device()).enqueue(*commands, stream, call.pipeline());
}

void raiseIfFailed(nb::handle self, const Status& status) {
  if (status) return;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  const auto& [kind, message] = status.error();
  raise({kind, nb::str(self.attr("_explain")(toText(message))).c_str()});
}

nb::list toPython(const std::vector<Finding>& findings) {
  nb::list list;
  for (const Finding& finding : findings) {
    list.append(nb::make_tuple(toText(finding.kind), toText(finding.message), toText(finding.file),
                               finding.line, finding.count, finding.isWarning(), finding.isHarmless,
                               toText(finding.identity)));
  }
  return list;
}

}  // namespace

Kernel::Kernel(Library& library, const std::string& name, const nb::dict& libraryConstants,
               const nb::dict& ownConstants, bool checksBounds)
    : function_{library.kernel(name)}, checksBounds_(checksBounds) {
  function_.constants = orRaise(constantsOf(info(), libraryConstants, ownConstants));
  function_ = orRaise(withoutGil([&] { return runtime::withResolvedBindings(function_); }));
  parameters_ = parametersOf(info());
}

void Kernel::setPythonNames(const std::vector<std::string>& names) {
  for (size_t i = 0; i < parameters_.size(); ++i) parameters_[i].pythonName = names.at(i);
}

const Kernel::PipelineRef& Kernel::pipelineFor(DeviceId id, Bounds bounds, Checks checks) {
  const std::tuple key(id, bounds, checks);
  if (const auto found = pipelines_.find(key); found != pipelines_.end()) return found->second;
  PipelineRef pipeline = orRaise(withoutGil([&]() -> Result<PipelineRef> {
    INGOT_TRY(checkHasConstants(function_));
    INGOT_LET(device, runtime::openDevice(id));
    return calls::makePipeline(*device, function_, bounds);
  }));
  return pipelines_.try_emplace(key, std::move(pipeline)).first->second;
}

const runtime::Pipeline& Kernel::plainCpuPipeline() {
  return *pipelineFor({}, Bounds::Unchecked, Checks::AsItIs);
}

void Kernel::call(nb::handle self, const nb::args& positional, const nb::kwargs& named) {
  Arguments arguments = orRaise(Arguments::take(info(), parameters_, positional, named));
  const bool isOnCpu = arguments.device().kind == DeviceId::Kind::Cpu;
  const Checks checks = checks_;
  // Under `ingot check`, findings are that command's to report.
  std::optional<FindingScope> scope;
  if (checks != Checks::AsItIs || !isUnderCheck()) scope.emplace(checks);
  const bool isChecked =
      isUnderCheck() || Config::initial().validatesShaders || (isOnCpu && checksBounds_);

  calls::Call call(
      pipelineFor(arguments.device(), isChecked ? Bounds::Checked : Bounds::Unchecked, checks));
  orRaise(arguments.bind(call));
  const runtime::GridRequest grid = orRaise(arguments.grid(*call.pipeline()));
  const auto stream = isOnCpu ? std::nullopt : orRaise(arguments.stream());
  const Interruption* interruption = isOnCpu ? watchForInterrupts() : nullptr;
  const Status status = withoutGil([&] {
    if (stream) return enqueue(call, grid, *stream);
    return runToEnd(call, grid, isOnCpu ? stream : kLegacyStream, interruption)
        .map([](hal::Interval) {});
  });

  const std::vector<Finding> findings = scope ? std::move(scope->findings) : std::vector<Finding>();
  scope.reset();
  if (!status && PyErr_CheckSignals() != 0) throw nb::python_error();
  if (!findings.empty() || checks != Checks::AsItIs)
    self.attr("_report")(toPython(findings), call.pipeline()->recipe().isObserved);
  raiseIfFailed(self, status);
}

std::vector<double> Kernel::time(nb::handle self, unsigned runs, const nb::tuple& positional,
                                 const nb::dict& named) {
  Arguments arguments = orRaise(Arguments::take(info(), parameters_, positional, named));
  const bool isOnCpu = arguments.device().kind == DeviceId::Kind::Cpu;
  calls::Call call(pipelineFor(arguments.device(), Bounds::Unchecked, Checks::AsItIs));
  call.silence();
  orRaise(arguments.bind(call));
  const runtime::GridRequest grid = orRaise(arguments.grid(*call.pipeline()));
  std::optional<hal::ForeignStreams::Handle> stream;
  if (!isOnCpu) stream = orRaise(arguments.stream()).value_or(kLegacyStream);

  std::vector<double> seconds;
  while (seconds.size() < runs) {
    const Interruption* interruption = watchForInterrupts();
    raiseIfFailed(self, withoutGil([&] {
                    return runToEnd(call, grid, stream, interruption).map([&](hal::Interval taken) {
                      seconds.push_back(static_cast<double>(taken.end - taken.start) * 1e-9);
                    });
                  }));
  }
  return seconds;
}

}  // namespace ingot::python
