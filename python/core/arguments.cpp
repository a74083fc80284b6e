#include "arguments.hpp"

#include <algorithm>

#include "calls/signature.hpp"
#include "values.hpp"

namespace ingot::python {
namespace {

using abi::BindingKind;
using runtime::Extent;
using runtime::GridRequest;

bool isGiven(nb::handle value) { return value && !value.is_none(); }

Result<Extent> extentOf(const char* option, nb::handle value) {
  Extent extent{1, 1, 1};
  const size_t axes = isList(value) ? nb::len(value) : 1;
  if (axes == 0 || axes > extent.size())
    return invalid("{} takes one to three sizes, not {}", option, shortRepr(value));
  for (size_t axis = 0; axis < axes; ++axis) {
    const auto count = countOf(isList(value) ? value[nb::int_(axis)] : nb::borrow(value));
    if (!count) return invalid("{}: {}", option, count.error().message);
    extent[axis] = *count;
  }
  return extent;
}

// Calls `take` for each texture or sampler of an argument, which may be an array of them.
template <class Take>
Status forEachElement(const abi::Binding& binding, nb::handle value, Take take) {
  if (binding.type->dataType != abi::DataType::Array) return take(0, value);
  if (!isList(value) || nb::len(value) != binding.length())
    return invalid("it takes a list of {}", binding.length());
  for (uint32_t i = 0; i < binding.length(); ++i) INGOT_TRY(take(i, value[nb::int_(i)]));
  return {};
}

Status bindValue(calls::Call& call, const abi::Binding& binding, nb::handle value) {
  if (binding.kind == BindingKind::GroupMemory) {
    INGOT_LET(elements, countOf(value));
    return call.bindGroupMemory(binding, elements);
  }
  if (binding.kind == BindingKind::Sampler) {
    return forEachElement(binding, value, [&](uint32_t i, nb::handle words) -> Status {
      if (!nb::isinstance<nb::str>(words))
        return invalid(R"(it takes words such as "linear,repeat", not {})", shortRepr(words));
      INGOT_LET(sampler, calls::parseSampler(nb::str(words).c_str()));
      return call.bindSampler(binding, i, sampler);
    });
  }
  if (binding.type->tensor) return invalid("it takes an array, not {}", shortRepr(value));
  if (call.writes(binding))
    return invalid("the kernel writes it, so it takes an array, not {}", shortRepr(value));
  std::vector<std::byte> bytes;
  INGOT_TRY(appendValues(*binding.type, value, bytes));
  return call.bindBytes(binding, bytes);
}

}  // namespace

std::vector<Parameter> parametersOf(const abi::FunctionInfo& kernel) {
  std::vector<const abi::Binding*> buffers;
  for (const abi::Binding& binding : kernel.bindings) {
    if (binding.kind == BindingKind::Buffer) buffers.push_back(&binding);
  }
  std::ranges::sort(buffers, {}, [](const auto* each) { return std::pair(each->index, each); });
  std::vector<Parameter> parameters;
  auto nextBuffer = buffers.begin();
  for (const abi::Binding& binding : kernel.bindings) {
    if (binding.kind == BindingKind::Imageblock) continue;
    Parameter& parameter = parameters.emplace_back(&binding);
    if (binding.kind != BindingKind::Buffer) continue;
    parameter.binding = *nextBuffer++;
    if (auto layout = calls::Layout::of(*parameter.binding->type)) parameter.layout = *layout;
  }
  return parameters;
}

Result<Arguments> Arguments::take(const abi::FunctionInfo& kernel,
                                  std::span<const Parameter> parameters,
                                  const nb::tuple& positional, const nb::dict& named) {
  Arguments arguments(kernel, parameters);
  INGOT_TRY(arguments.match(positional, named));
  arguments.arrays_.reserve(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (!isGiven(arguments.values_[i])) continue;
    INGOT_TRY(
        arguments.naming(parameters[i], arguments.takeArrays(parameters[i], arguments.values_[i])));
  }
  return arguments;
}

nb::handle* Arguments::optionNamed(std::string_view name) {
  if (name == "threads") return &threads_;
  if (name == "group_size") return &groupSize_;
  if (name == "groups") return &groups_;
  if (name == "stream") return &stream_;
  // PyTorch needs this to know the types of scalars, which reflection gives here.
  return name == "arg_casts" ? &casts_ : nullptr;
}

Status Arguments::match(const nb::tuple& positional, const nb::dict& named) {
  if (positional.size() > values_.size()) {
    return invalid("kernel {} has {} arguments, and {} were given", kernel_.name, values_.size(),
                   positional.size());
  }
  for (size_t i = 0; i < positional.size(); ++i) values_[i] = positional[i];
  for (const auto [key, value] : named) {
    const std::string_view name = nb::borrow<nb::str>(key).c_str();
    if (nb::handle* option = optionNamed(name)) {
      *option = value;
      continue;
    }
    const auto parameter = std::ranges::find_if(parameters_, [&](const Parameter& each) {
      return each.pythonName == name || each.binding->name == name;
    });
    if (parameter == parameters_.end()) {
      if (calls::findConstant(kernel_, name))
        return invalid("{0} is a function constant: set it with .with_constants({0}=...)", name);
      return calls::noSuchArgument(kernel_, name);
    }
    if (std::exchange(values_[parameter - parameters_.begin()], value))
      return naming(*parameter, invalid("it is given twice"));
  }
  return {};
}

Status Arguments::takeArrays(const Parameter& parameter, nb::handle& value) {
  const abi::Binding& binding = *parameter.binding;
  const auto takeOne = [&](uint32_t element, nb::handle item) -> Status {
    const ArraySource* source = ArraySource::of(item);
    if (source == nullptr) return invalid("it takes an array, not {}", shortRepr(item));
    const abi::Access access =
        binding.kind == BindingKind::Texture ? scalarOf(*binding.type).access : binding.access;
    INGOT_LET(array, Array::take(*source, item, access != abi::Access::ReadOnly));
    if (!arrays_.empty() && array.device() != device()) {
      return invalid("it is on {}, and {} is on {}: move them to one device", array.device().name(),
                     arrays_.front().parameter->binding->name, device().name());
    }
    arrays_.push_back({&parameter, element, std::move(array)});
    return {};
  };
  if (binding.kind == BindingKind::Texture)
    return forEachElement(binding, std::exchange(value, {}), takeOne);
  if (binding.kind != BindingKind::Buffer || ArraySource::of(value) == nullptr) return {};
  return takeOne(0, std::exchange(value, {}));
}

Result<std::optional<hal::ForeignStreams::Handle>> Arguments::stream() const {
  if (isGiven(stream_)) {
    const nb::object handle = nb::module_::import_("ingot._arrays").attr("stream_handle")(stream_);
    return nb::cast<hal::ForeignStreams::Handle>(handle);
  }
  const auto first = arrays_.front().array.currentStream();
  for (const TakenArray& taken : std::span(arrays_).subspan(1)) {
    if (taken.array.hasSourceOf(arrays_.front().array) || taken.array.currentStream() == first)
      continue;
    return invalid(
        "the libraries of {} and {} are not known to be on one stream: give one with stream=",
        arrays_.front().parameter->binding->name, taken.parameter->binding->name);
  }
  return first;
}

Status Arguments::bindArray(calls::Call& call, const TakenArray& taken) {
  const auto& [parameter, element, array] = taken;
  const abi::Binding& binding = *parameter->binding;
  if (!array.isWritable() && call.writes(binding))
    return invalid("the kernel writes it, and the array is read-only: pass one that is writable");
  auto buffer = runtime::Buffer::borrow(call.pipeline()->device(), array.address(), array.bytes());
  if (binding.kind == BindingKind::Buffer) {
    if (parameter->layout) INGOT_TRY(array.checkHolds(*parameter->layout));
    if (binding.type->tensor) return call.bindTensor(binding, std::move(buffer), array.axes());
    if (array.bytes() != 0 && array.bytes() < binding.type->size)
      return invalid("it needs at least {} bytes, and the array has {}", binding.type->size,
                     array.bytes());
    return call.bindBuffer(binding, buffer);
  }
  if (array.scalar() == nullptr) return invalid("no pixel format holds the array's type");
  INGOT_LET(texture, calls::textureOver(buffer, *scalarOf(*binding.type).texture, *array.scalar(),
                                        array.axes()));
  if (&taken == &arrays_.front()) firstTextureSize_ = texture->imagesAt(0);
  return call.bindTexture(binding, element, std::move(texture));
}

Status Arguments::bind(calls::Call& call) {
  for (const TakenArray& taken : arrays_)
    INGOT_TRY(naming(*taken.parameter, bindArray(call, taken)));
  for (size_t i = 0; i < values_.size(); ++i) {
    if (isGiven(values_[i]))
      INGOT_TRY(naming(parameters_[i], bindValue(call, *parameters_[i].binding, values_[i])));
  }
  const abi::Binding* missing = call.firstUnbound();
  if (missing == nullptr) return {};
  return invalid("kernel {} needs a value for {}", kernel_.name, calls::describe(*missing));
}

Status Arguments::naming(const Parameter& parameter, Status status) const {
  if (status) return status;
  return fail(status.error().kind, "argument {} of kernel {}: {}",
              calls::describe(*parameter.binding), kernel_.name, status.error().message);
}

Result<Extent> Arguments::defaultThreads() const {
  if (firstTextureSize_) return *firstTextureSize_;
  if (!arrays_.empty()) {
    const uint64_t bytes = arrays_.front().array.bytes();
    const Parameter& parameter = *arrays_.front().parameter;
    if (parameter.layout && bytes % parameter.layout->size == 0)
      return Extent{bytes / parameter.layout->size, 1, 1};
  }
  return invalid("no array gives the grid of kernel {} a size: give threads= or groups=",
                 kernel_.name);
}

Result<GridRequest> Arguments::grid(const runtime::Pipeline& pipeline) const {
  const bool countsGroups = isGiven(groups_);
  if (countsGroups && isGiven(threads_)) return invalid("give threads= or groups=, not both");
  INGOT_LET(count, countsGroups        ? extentOf("groups", groups_)
                   : isGiven(threads_) ? extentOf("threads", threads_)
                                       : defaultThreads());
  const auto unit = countsGroups ? GridRequest::Unit::Groups : GridRequest::Unit::Threads;
  if (isGiven(groupSize_)) {
    INGOT_LET(size, extentOf("group_size", groupSize_));
    return GridRequest{unit, count, size};
  }
  if (pipeline.requiredGroupSize()) return GridRequest{unit, count, *pipeline.requiredGroupSize()};
  if (countsGroups) return invalid("groups= needs group_size= too");
  return GridRequest{
      unit, count, {std::min<uint64_t>(count[0], pipeline.maxThreadsPerGroup()), 1, 1}};
}

}  // namespace ingot::python
