// `ingot._core`. The package's Python files give it its public face.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "calls/signature.hpp"
#include "kernel.hpp"

namespace ingot::python {
namespace {

std::string typeIn(const abi::Binding& binding) {
  const std::string whole = calls::describe(binding);
  const size_t start = binding.name.size() + std::string_view(" (").size();
  return whole.substr(start, whole.size() - 1 - start);
}

nb::list describeParameters(const Kernel& kernel) {
  nb::list list;
  for (const Parameter& parameter : kernel.parameters()) {
    const abi::Binding& binding = *parameter.binding;
    list.append(nb::make_tuple(toText(binding.name), toText(typeIn(binding)),
                               abi::nameOf(binding.kind), binding.index));
  }
  return list;
}

nb::dict describeConstants(const Kernel& kernel) {
  nb::dict types;
  for (const abi::FunctionConstant& constant : kernel.info().constants)
    types[toText(constant.name)] = abi::nameOf(constant.dataType);
  return types;
}

void define(nb::module_& module) {
  // Kernels are often global, and Python need not free those.
  nb::set_leak_warnings(false);
  module.attr("VERSION") = INGOT_VERSION;
  module.attr("SIMD_WIDTH") = abi::kSimdWidth;
  module.def("set_checks", [](bool isOn, bool findsNan) {
    using enum FindingScope::Checks;
    Kernel::setChecks(!isOn ? AsItIs : findsNan ? AllAndNan : All);
  });
  module.def("finding_kinds", [] {
    nb::list names;
    for (const FindingKind& kind : kFindingKinds) names.append(toText(kind.name));
    return names;
  });

  nb::class_<Library>(module, "Library")
      .def(nb::init<const nb::bytes&, const nb::bytes&, const std::vector<std::string>&>())
      .def("warnings", &Library::warnings)
      .def("names", &Library::names);

  nb::class_<Kernel>(module, "Kernel")
      .def(nb::init<Library&, const std::string&, const nb::dict&, const nb::dict&, bool>())
      .def("__call__", [](nb::pointer_and_handle<Kernel> self, const nb::args& positional,
                          const nb::kwargs& named) { self.p->call(self.h, positional, named); })
      .def("_time",
           [](nb::pointer_and_handle<Kernel> self, unsigned runs, const nb::tuple& positional,
              const nb::dict& named) { return self.p->time(self.h, runs, positional, named); })
      .def("_parameters", describeParameters)
      .def("_set_python_names", &Kernel::setPythonNames)
      .def("_constant_types", describeConstants)
      .def("_limits", [](Kernel& kernel) {
        const runtime::Pipeline& pipeline = kernel.plainCpuPipeline();
        return nb::make_tuple(pipeline.maxThreadsPerGroup(), pipeline.usage().staticGroupMemory);
      });
}

}  // namespace
}  // namespace ingot::python

NB_MODULE(_core, module) { ingot::python::define(module); }
