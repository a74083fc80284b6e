#include "files/function_schema.hpp"

#include <bit>

#include "abi/limits.hpp"

namespace ingot::files {
namespace {

using abi::DataType;

bool isScalarOrVector(DataType type) {
  const auto shape = abi::numericShape(type);
  return shape && shape->columns == 1;
}

void validateAccess(abi::Access access) {
  require(access <= abi::Access::WriteOnly, "an access is unknown");
}

}  // namespace

void MessageWriter::operator()(uint32_t number, const abi::TypeRef& type) {
  if (!type) return;
  if (const auto known = types_.find(type.get()); known != types_.end()) {
    (*this)(number, known->second);
    return;
  }
  (*this)(number, *type);
  types_.emplace(type.get(), types_.size());
}

void MessageReader::read(abi::TypeRef& type) {
  if (holdsNumber()) {
    require(!types_.numbered.empty(), "a type is used before it is described");
    type = types_.numbered[readNumber(types_.numbered.size() - 1)];
    return;
  }
  constexpr const char* kTooDeep = "types are nested more than 256 deep";
  require(++types_.open <= kMaxTypeDepth, kTooDeep);
  auto described = std::make_shared<abi::Type>();
  read(*described);
  --types_.open;

  unsigned inner = types_.depths[described->element.get()];
  for (const abi::Member& member : described->members)
    inner = std::max(inner, types_.depths[member.type.get()]);
  require(inner < kMaxTypeDepth, kTooDeep);
  types_.depths[described.get()] = inner + 1;
  type = types_.numbered.emplace_back(std::move(described));
}

void validate(const MessageReader&, const abi::Type& type) {
  require(std::has_single_bit(type.alignment), "an alignment is not a power of two");
  validateAccess(type.access);
  require(type.dataType == DataType::Struct || type.members.empty(),
          "a type that is no struct has members");
  for (const abi::Member& member : type.members) {
    require(member.type != nullptr, "a member has no type");
    require(uint64_t{member.offset} + member.type->size <= type.size,
            "a member lies outside its struct");
  }
  const bool hasElement = type.dataType == DataType::Array || type.dataType == DataType::Pointer;
  require(hasElement == (type.element != nullptr), "a type's element is missing or misplaced");
  require(
      type.dataType != DataType::Array || uint64_t{type.length} * type.element->size <= type.size,
      "an array is smaller than its elements");
  require(!abi::isHandle(type.dataType) || type.size >= sizeof(uint64_t),
          "a pointer is too small for an address");
  require((type.dataType == DataType::Texture) == type.texture.has_value() &&
              (!type.texture || type.texture->type <= abi::TextureType::Buffer),
          "a texture's type is missing or unknown");
  require((type.dataType == DataType::Tensor) == type.tensor.has_value() &&
              (!type.tensor || (abi::isTensorElement(type.tensor->element) &&
                                type.tensor->extents.size() <= abi::kMaxTensorRank)),
          "a tensor's type is missing or unknown");
}

void validate(const MessageReader&, const abi::Binding& binding) {
  require(binding.kind <= abi::BindingKind::Imageblock, "an argument's kind is unknown");
  require(binding.type != nullptr, "an argument has no type");
  require(uint64_t{binding.index} + std::max(binding.length(), 1U) <= slotCount(binding.kind),
          "an argument's index is out of range");
  require(binding.kind != abi::BindingKind::Texture || scalarOf(*binding.type).texture,
          "a texture argument is of another type");
  validateAccess(binding.access);
}

void validate(const MessageReader&, const abi::StageAttribute& attribute) {
  require(attribute.index < abi::kStageAttributes, "an attribute's index is out of range");
  require(isScalarOrVector(attribute.dataType), "an attribute is no scalar or vector");
}

void validate(const MessageReader&, const abi::FunctionConstant& constant) {
  require(isScalarOrVector(constant.dataType), "a function constant is no scalar or vector");
}

void validate(const MessageReader&, const abi::FunctionInfo& info) {
  require(info.kind <= abi::FunctionKind::Intersection, "a function's kind is unknown");
}

}  // namespace ingot::files
