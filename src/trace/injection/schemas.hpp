// The types of NVTX's payloads: those that it defines, and those that a program registers.
#pragma once

#include <string>
#include <vector>

#include "trace/injection/events.hpp"

namespace ingot::trace {

struct PayloadType {
  enum class Kind {
    Signed,
    Unsigned,
    Real,
    Bfloat,
    Bytes,
    Character,  // A run of them is a string.
    RegisteredString,
    Enum,
    Struct,
    Union,
  };

  struct Member {
    const PayloadType* type;
    std::string name;
    uint64_t flags;
    uint64_t detail;  // A length, or the index of the member that has a length or selects.
    uint64_t offset;  // 0 leaves it to alignment.

    uint64_t arrayKind() const { return NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_TYPE(flags); }
    bool isPointer() const;
  };

  struct Enumerator {
    std::string name;
    uint64_t value;
    bool isFlag;
  };

  uint64_t alignmentOf(const Member& member) const;

  Kind kind;
  uint64_t size;  // 0 if it varies.
  uint64_t alignment = size;
  std::string name;
  uint64_t packing = 0;
  unsigned depth = 0;
  std::vector<Member> members;
  std::vector<Enumerator> enumerators;
};

// Null if there is none.
const PayloadType* findPayloadType(uint16_t domain, uint64_t id);

// NVTX's callbacks. They return 0 for what they cannot use.
uint64_t registerSchema(nvtxDomainHandle_t domain, const nvtxPayloadSchemaAttr_t* schema);
uint64_t registerEnum(nvtxDomainHandle_t domain, const nvtxPayloadEnumAttr_t* type);

}  // namespace ingot::trace
