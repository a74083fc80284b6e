// What Python passes to one call of a kernel.
#pragma once

#include "arrays.hpp"
#include "calls/call.hpp"

namespace ingot::python {

struct Parameter {
  const abi::Binding* binding;
  std::optional<calls::Layout> layout;  // Of a buffer whose type holds only numbers.
  std::string pythonName;  // What the signature shows, which a call takes beside the binding's own.
};

// In the order in which they go by position: the source's, but with the buffers sorted by index.
std::vector<Parameter> parametersOf(const abi::FunctionInfo& kernel);

// It keeps the arrays alive, and is used and destroyed with the GIL held.
class Arguments {
 public:
  // Matches the values with the parameters, and takes the arrays among them.
  static Result<Arguments> take(const abi::FunctionInfo& kernel,
                                std::span<const Parameter> parameters, const nb::tuple& positional,
                                const nb::dict& named);

  // That of the arrays, or the CPU if there are none.
  DeviceId device() const { return arrays_.empty() ? DeviceId() : arrays_.front().array.device(); }

  // For a GPU: the stream that the caller gave, or that of the arrays' library. With neither, the
  // work has to be finished when the call returns.
  Result<std::optional<hal::ForeignStreams::Handle>> stream() const;

  Status bind(calls::Call& call);
  // Call it after `bind`. The defaults are those of PyTorch's kernels for Metal.
  Result<runtime::GridRequest> grid(const runtime::Pipeline& pipeline) const;

 private:
  struct TakenArray {
    const Parameter* parameter;
    uint32_t element;  // In an array of textures.
    Array array;
  };

  Arguments(const abi::FunctionInfo& kernel, std::span<const Parameter> parameters)
      : kernel_(kernel), parameters_(parameters), values_(parameters.size()) {}

  Status match(const nb::tuple& positional, const nb::dict& named);
  nb::handle* optionNamed(std::string_view name);
  Status takeArrays(const Parameter& parameter, nb::handle& value);
  Status bindArray(calls::Call& call, const TakenArray& taken);
  Status naming(const Parameter& parameter, Status status) const;
  Result<runtime::Extent> defaultThreads() const;

  const abi::FunctionInfo& kernel_;
  std::span<const Parameter> parameters_;
  std::vector<nb::handle>
      values_;  // By parameter. Null if it is not given, or is among the arrays.
  std::vector<TakenArray> arrays_;
  std::optional<runtime::Extent> firstTextureSize_;
  nb::handle threads_, groups_, groupSize_, stream_, casts_;
};

}  // namespace ingot::python
