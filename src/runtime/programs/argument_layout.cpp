#include "runtime/programs/argument_layout.hpp"

#include <algorithm>
#include <optional>

#include "support/math.hpp"

namespace ingot::runtime {
namespace {

using abi::DataType;

constexpr uint64_t kMaxDescribed = 1 << 24;  // Ids, lengths and alignments; keeps sums in range.

// Appends the structs that enclose the field to `enclosing`.
std::optional<ArgumentLayout::Field> locate(const abi::TypeRef& type, uint64_t id, uint32_t offset,
                                            std::vector<abi::TypeRef>* enclosing) {
  if (type->dataType == DataType::Array) {
    const uint32_t idsEach = type->element->idCount;
    if (idsEach == 0 || id / idsEach >= type->length) return std::nullopt;
    return locate(type->element, id % idsEach, offset + id / idsEach * type->element->size,
                  enclosing);
  }
  if (type->dataType != DataType::Struct) {
    return id == 0 ? std::optional(ArgumentLayout::Field{offset, type.get()}) : std::nullopt;
  }
  if (enclosing != nullptr) enclosing->push_back(type);
  for (const abi::Member& member : type->members) {
    if (id >= member.id && id - member.id < member.type->idCount) {
      return locate(member.type, id - member.id, offset + member.offset, enclosing);
    }
  }
  return std::nullopt;
}

Result<abi::TypeRef> typeOf(const ArgumentDescription& member) {
  abi::Type type{.dataType = member.dataType, .name = abi::nameOf(member.dataType)};
  if (abi::isHandle(member.dataType)) {
    type.size = type.alignment = sizeof(uint64_t);
  } else if (const auto shape = abi::numericShape(member.dataType)) {
    type.size = abi::sizeOf(member.dataType);
    type.alignment = type.size / shape->columns;
  } else {
    return fail(ErrorKind::Unsupported,
                "argument {} is of {}, which an argument buffer cannot hold", member.id, type.name);
  }
  auto element = std::make_shared<const abi::Type>(std::move(type));
  if (member.arrayLength == 0) return element;
  const auto length = static_cast<uint32_t>(member.arrayLength);
  return std::make_shared<const abi::Type>(abi::Type{.dataType = DataType::Array,
                                                     .name = "array",
                                                     .size = element->size * length,
                                                     .alignment = element->alignment,
                                                     .idCount = length,
                                                     .element = element,
                                                     .length = length});
}

}  // namespace

Result<ArgumentLayout> ArgumentLayout::describe(std::vector<ArgumentDescription> members) {
  std::ranges::sort(members, {}, &ArgumentDescription::id);
  abi::Type whole{.dataType = DataType::Struct, .name = "the described arguments", .idCount = 0};
  uint64_t size = 0;
  for (const ArgumentDescription& member : members) {
    if (std::max({member.id, member.arrayLength, member.alignment}) > kMaxDescribed) {
      return fail(ErrorKind::InvalidArgument,
                  "index {}, array length {} or alignment {} is over the limit of {}", member.id,
                  member.arrayLength, member.alignment, kMaxDescribed);
    }
    if (member.id < whole.idCount) {
      return fail(ErrorKind::InvalidArgument, "two arguments have the index {}", member.id);
    }
    INGOT_LET(type, typeOf(member));
    const auto alignment = std::max<uint32_t>(type->alignment, member.alignment);
    size = alignUp(size, alignment);
    whole.members.push_back({.offset = static_cast<uint32_t>(size),
                             .id = static_cast<uint32_t>(member.id),
                             .type = type});
    whole.alignment = std::max(whole.alignment, alignment);
    whole.idCount = member.id + type->idCount;
    size += type->size;
  }
  size = alignUp(size, whole.alignment);
  if (size > UINT32_MAX)
    return fail(ErrorKind::InvalidArgument, "the arguments take {} bytes, over the limit of 4 GiB",
                size);
  whole.size = size;
  return ArgumentLayout(std::make_shared<const abi::Type>(std::move(whole)));
}

Result<ArgumentLayout::Field> ArgumentLayout::field(uint64_t id) const {
  if (const auto found = locate(path_.back(), id, 0, nullptr)) return *found;
  return fail(ErrorKind::InvalidArgument, "nothing in {} has the id {}", type().name, id);
}

Result<ArgumentLayout::Field> ArgumentLayout::field(uint64_t id, DataType dataType) const {
  INGOT_LET(found, field(id));
  if (found.type->dataType == dataType) return found;
  return fail(ErrorKind::InvalidArgument, "id {} of {} is a {}, not a {}", id, type().name,
              found.type->name, abi::nameOf(dataType));
}

Result<ArgumentLayout::Field> ArgumentLayout::pointerField(uint64_t id) const {
  INGOT_LET(found, field(id));
  if (found.type->dataType == DataType::Pointer) return found;
  return fail(ErrorKind::InvalidArgument, "id {} of {} is a {}, not a pointer", id, type().name,
              found.type->name);
}

Result<ArgumentLayout> ArgumentLayout::pointee(uint64_t id) const {
  INGOT_LET(pointer, pointerField(id));
  abi::TypeRef target = pointer.type->element;
  if (!target || target->dataType != DataType::Struct) {
    return fail(ErrorKind::InvalidArgument, "id {} of {} does not point to a struct", id,
                type().name);
  }
  ArgumentLayout layout = *this;
  locate(path_.back(), id, 0, &layout.path_);
  if (target->members.empty()) {
    const auto whole = std::ranges::find(layout.path_, target->name, &abi::Type::name);
    if (whole != layout.path_.end()) target = *whole;
  }
  layout.path_.push_back(std::move(target));
  return layout;
}

}  // namespace ingot::runtime
