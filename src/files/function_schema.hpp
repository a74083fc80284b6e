// How functions are stored. A field keeps its number, and an enumerator its value, for good.
// Each struct is taken apart by a structured binding, so a new member stops the build until it has
// a number here.
#pragma once

#include "abi/neutral_code.hpp"
#include "files/message.hpp"

namespace ingot::files {

// Numbers the fields from 1, so a new one goes last.
void inOrder(auto& io, auto&... members) {
  uint32_t number = 0;
  (io(++number, members), ...);
}

void fields(auto& io, Is<abi::Size3> auto& size) { inOrder(io, size[0], size[1], size[2]); }

void fields(auto& io, Is<abi::Member> auto& member) {
  auto& [name, offset, id, type] = member;
  inOrder(io, name, offset, id, type);
}

void fields(auto& io, Is<abi::TextureInfo> auto& texture) {
  auto& [type, component, isDepth] = texture;
  inOrder(io, type, component, isDepth);
}

void fields(auto& io, Is<abi::TensorInfo> auto& tensor) {
  auto& [element, index, extents] = tensor;
  inOrder(io, element, index, extents);
}

void fields(auto& io, Is<abi::Type> auto& type) {
  auto& [dataType, name, size, alignment, idCount, members, element, length, access, texture,
         tensor] = type;
  inOrder(io, dataType, name, size, alignment, idCount, members, element, length, access, texture,
          tensor);
}

void fields(auto& io, Is<abi::Binding> auto& binding) {
  auto& [name, kind, index, access, type, isConstant, hasComputedIndex] = binding;
  inOrder(io, name, kind, index, access, type, isConstant, hasComputedIndex);
}

void fields(auto& io, Is<abi::StageAttribute> auto& attribute) {
  auto& [name, index, dataType, required] = attribute;
  inOrder(io, name, index, dataType, required);
}

void fields(auto& io, Is<abi::FunctionConstant> auto& constant) {
  auto& [name, index, dataType, required] = constant;
  inOrder(io, name, index, dataType, required);
}

void fields(auto& io, Is<abi::FunctionInfo> auto& info) {
  auto& [name, bindings, constants, maxThreadsPerGroup, kind, attributes, requiredGroupSize] = info;
  inOrder(io, name, bindings, constants, maxThreadsPerGroup, kind, attributes, requiredGroupSize);
}

void fields(auto& io, Is<abi::NeutralCode> auto& code) {
  auto& [bitcode, exports, imports, constants] = code;
  inOrder(io, bitcode, exports, imports, constants);
}

void fields(auto& io, Is<abi::FunctionCode> auto& function) {
  auto& [info, code] = function;
  inOrder(io, info, code);
}

// What the runtime takes for granted.
void validate(const MessageReader& reader, const abi::Type& type);
void validate(const MessageReader& reader, const abi::Binding& binding);
void validate(const MessageReader& reader, const abi::StageAttribute& attribute);
void validate(const MessageReader& reader, const abi::FunctionConstant& constant);
void validate(const MessageReader& reader, const abi::FunctionInfo& info);

}  // namespace ingot::files
