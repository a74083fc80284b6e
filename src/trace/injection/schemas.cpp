#include "trace/injection/schemas.hpp"

#include <span>

#include "trace/injection/registry.hpp"

namespace ingot::trace {
namespace {

using Kind = PayloadType::Kind;

constexpr unsigned kMaxDepth = 32;

template <Kind TypeKind, uint64_t Size>
const PayloadType* scalar() {
  static const auto* const type = new PayloadType{TypeKind, Size};
  return type;
}

#define TYPE(name) NVTX_PAYLOAD_ENTRY_TYPE_##name

// Linux's 64-bit targets agree on the sizes of C's types.
const PayloadType* predefined(uint64_t id) {
  switch (id) {
    case TYPE(CHAR):
    case TYPE(INT8): return scalar<Kind::Signed, 1>();
    case TYPE(SHORT):
    case TYPE(INT16): return scalar<Kind::Signed, 2>();
    case TYPE(INT):
    case TYPE(INT32):
    case TYPE(WCHAR): return scalar<Kind::Signed, 4>();
    case TYPE(LONG):
    case TYPE(LONGLONG):
    case TYPE(INT64): return scalar<Kind::Signed, 8>();
    case TYPE(UCHAR):
    case TYPE(UINT8):
    case TYPE(CHAR8): return scalar<Kind::Unsigned, 1>();
    case TYPE(USHORT):
    case TYPE(UINT16):
    case TYPE(CHAR16): return scalar<Kind::Unsigned, 2>();
    case TYPE(UINT):
    case TYPE(UINT32):
    case TYPE(CHAR32):
    case TYPE(CATEGORY):
    case TYPE(COLOR_ARGB):
    case TYPE(PID_UINT32):
    case TYPE(TID_UINT32): return scalar<Kind::Unsigned, 4>();
    case TYPE(ULONG):
    case TYPE(ULONGLONG):
    case TYPE(UINT64):
    case TYPE(SIZE):
    case TYPE(ADDRESS):
    case TYPE(SCOPE_ID):
    case TYPE(PID_UINT64):
    case TYPE(TID_UINT64): return scalar<Kind::Unsigned, 8>();
    case TYPE(FLOAT16): return scalar<Kind::Real, 2>();
    case TYPE(FLOAT):
    case TYPE(FLOAT32):
    case TYPE(TF32): return scalar<Kind::Real, 4>();
    case TYPE(DOUBLE):
    case TYPE(FLOAT64): return scalar<Kind::Real, 8>();
    case TYPE(LONGDOUBLE): return scalar<Kind::Real, sizeof(long double)>();
    case TYPE(BF16): return scalar<Kind::Bfloat, 2>();
    case TYPE(BYTE):
    case NVTX_TYPE_PAYLOAD_SCHEMA_RAW: return scalar<Kind::Bytes, 1>();
    case TYPE(INT128):
    case TYPE(UINT128):
    case TYPE(FLOAT128): return scalar<Kind::Bytes, 16>();
    case TYPE(CSTRING):
    case TYPE(CSTRING_UTF8): return scalar<Kind::Character, 1>();
    case TYPE(CSTRING_UTF16): return scalar<Kind::Character, 2>();
    case TYPE(CSTRING_UTF32): return scalar<Kind::Character, 4>();
    case TYPE(NVTX_REGISTERED_STRING_HANDLE): return scalar<Kind::RegisteredString, 8>();
    default: return nullptr;
  }
}

#undef TYPE

}  // namespace

bool PayloadType::Member::isPointer() const {
  return (flags & (NVTX_PAYLOAD_ENTRY_FLAG_POINTER | NVTX_PAYLOAD_ENTRY_FLAG_DEEP_COPY)) != 0 ||
         (type->kind == Kind::Character && arrayKind() == 0 && detail == 0);
}

uint64_t PayloadType::alignmentOf(const Member& member) const {
  const uint64_t natural = member.isPointer() ? alignof(void*) : member.type->alignment;
  return packing != 0 ? std::min(natural, packing) : natural;
}

const PayloadType* findPayloadType(uint16_t domain, uint64_t id) {
  if (id < NVTX_PAYLOAD_SCHEMA_ID_STATIC_START) return predefined(id);
  return Registry<PayloadType>::instance().find(domain, id);
}

uint64_t registerSchema(nvtxDomainHandle_t domain, const nvtxPayloadSchemaAttr_t* schema) {
  if (schema == nullptr || schema->entries == nullptr) return 0;
  const auto given = [&](uint64_t field, auto& value) {
    return (schema->fieldMask & field) != 0 ? value : std::remove_cvref_t<decltype(value)>();
  };
  const uint64_t layout = given(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE, schema->type);
  PayloadType type{
      .kind = layout == NVTX_PAYLOAD_SCHEMA_TYPE_UNION ? Kind::Union : Kind::Struct,
      .size = given(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE, schema->payloadStaticSize),
      .alignment = 1,
      .name = std::string(textOf(given(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NAME, schema->name))),
      .packing = given(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ALIGNMENT, schema->packAlign)};
  if (layout == NVTX_PAYLOAD_SCHEMA_TYPE_DYNAMIC) type.size = 0;
  if (layout == NVTX_PAYLOAD_SCHEMA_TYPE_UNION_WITH_INTERNAL_SELECTOR) type.kind = Kind::Bytes;

  // Without a count, an entry of no type ends them. Nothing is known past one of an unknown type.
  const size_t count = given(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES, schema->numEntries);
  for (size_t i = 0; count == 0 || i < count; ++i) {
    const nvtxPayloadSchemaEntry_t& entry = schema->entries[i];
    const PayloadType* inner = findPayloadType(numberOf(domain), entry.type);
    if (inner == nullptr) break;
    type.members.push_back({inner, entry.name != nullptr ? entry.name : std::to_string(i),
                            entry.flags, entry.arrayOrUnionDetail, entry.offset});
    type.alignment = std::max(type.alignment, type.alignmentOf(type.members.back()));
    type.depth = std::max(type.depth, inner->depth + 1);
  }
  if (type.depth > kMaxDepth) return 0;
  return Registry<PayloadType>::instance().add(
      numberOf(domain), given(NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_SCHEMA_ID, schema->schemaId),
      std::move(type));
}

uint64_t registerEnum(nvtxDomainHandle_t domain, const nvtxPayloadEnumAttr_t* type) {
  if (type == nullptr || type->entries == nullptr || !std::has_single_bit(type->sizeOfEnum) ||
      type->sizeOfEnum > sizeof(uint64_t)) {
    return 0;
  }
  PayloadType result{Kind::Enum, type->sizeOfEnum};
  for (const nvtxPayloadEnum_t& entry : std::span(type->entries, type->numEntries))
    result.enumerators.push_back({std::string(textOf(entry.name)), entry.value, entry.isFlag != 0});
  const bool hasId = (type->fieldMask & NVTX_PAYLOAD_ENUM_ATTR_FIELD_SCHEMA_ID) != 0;
  return Registry<PayloadType>::instance().add(numberOf(domain), hasId ? type->schemaId : 0,
                                               std::move(result));
}

}  // namespace ingot::trace
