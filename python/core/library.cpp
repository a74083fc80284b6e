#include "library.hpp"

#include "calls/signature.hpp"
#include "files/container.hpp"
#include "flags.hpp"
#include "inputs.hpp"
#include "runtime/programs/compilation.hpp"
#include "runtime/programs/library_files.hpp"

namespace ingot::python {
namespace {

Result<std::shared_ptr<compiler::Library>> open(std::string_view contents, const std::string& name,
                                                std::vector<std::string> words) {
  INGOT_LET(flags, tools::parseSourceFlags(std::move(words)));
  INGOT_TRY(tools::checkIsNoBundle(contents, name));
  if (files::isCompiled(contents)) {
    INGOT_LET(loaded, runtime::loadLibrary(std::string(contents), name));
    return loaded.functions;
  }
  flags.source.name = name;
  INGOT_LET(library, runtime::compile(contents, flags.source));
  return tools::withKernelFlags(library, flags);
}

}  // namespace

Library::Library(const nb::bytes& contents, const nb::bytes& name,
                 const std::vector<std::string>& flags)
    : name_(name.c_str(), name.size()) {
  const std::string_view bytes(contents.c_str(), contents.size());
  functions_ = orRaise(withoutGil([&] { return open(bytes, name_, flags); }));
}

std::vector<std::string> Library::names() const {
  const auto names = functions_->functionNames();
  return {names.begin(), names.end()};
}

std::shared_ptr<const abi::FunctionCode> Library::kernel(const std::string& name) {
  return orRaise(withoutGil([&] {
    const Lock lock(mutex_);
    return calls::findKernel(*functions_, name_, name);
  }));
}

}  // namespace ingot::python
