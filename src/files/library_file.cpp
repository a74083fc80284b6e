#include "files/library_file.hpp"

#include <set>

#include "files/function_schema.hpp"

namespace ingot::files {
// Inline, so that argument-dependent lookup finds these.
inline namespace {

void fields(auto& io, Is<PackedFunction> auto& function) {
  auto& [name, bytes] = function;
  inOrder(io, name, bytes);
}

void fields(auto& io, Is<LibraryFile> auto& library) {
  auto& [kindInHeader, functions, definitions, installName, dependencies] = library;
  inOrder(io, functions, definitions, installName, dependencies);
}

void validate(const MessageReader&, const LibraryFile& library) {
  std::set<std::string_view> names;
  for (const PackedFunction& function : library.functions)
    require(names.insert(function.name).second, "two functions have one name");
  require(library.kind != Kind::DynamicLibrary || library.definitions.has_value(),
          "it has no definitions");
}

}  // namespace

Result<PackedFunction> PackedFunction::of(const abi::FunctionCode& function) {
  PackedFunction packed{function.info.name, pack(function)};
  if (const auto check = packed.unpack(); !check) {
    return fail(ErrorKind::Unsupported, "cannot store {}: a reader would find that it {}",
                packed.name, check.error().message);
  }
  return packed;
}

Result<abi::FunctionCode> PackedFunction::unpack() const {
  INGOT_LET(function, files::unpack<abi::FunctionCode>(bytes));
  if (function.info.name == name) return std::move(function);
  return fail(ErrorKind::InvalidArgument, "is damaged: a function is under another's name");
}

std::string encode(const LibraryFile& library) {
  return seal({library.kind, MessageWriter::encode(library)});
}

Result<LibraryFile> decodeLibrary(std::string_view bytes) {
  INGOT_LET(container, unseal(bytes));
  if (container.kind < Kind::Object || container.kind > Kind::DynamicLibrary) {
    return fail(ErrorKind::InvalidArgument, "is {}, not a library", describe(container.kind));
  }
  return MessageReader::decode(container.payload, LibraryFile{.kind = container.kind});
}

}  // namespace ingot::files
