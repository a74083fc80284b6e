#pragma once

#include <cstdint>
#include <vector>

#include "abi/reflection.hpp"
#include "support/result.hpp"

namespace ingot::runtime {

// One member of an argument buffer that is described by the host rather than by a kernel.
struct ArgumentDescription {
  abi::DataType dataType = abi::DataType::None;
  uint64_t id = 0;
  uint64_t arrayLength = 0;  // Zero if it is no array.
  uint64_t alignment = 0;    // Zero for the type's own.
};

// Where each [[id(n)]] lies in an argument buffer, which is laid out as the plain struct that the
// kernel sees, with device addresses for pointers.
class ArgumentLayout {
 public:
  struct Field {
    uint32_t offset;
    const abi::Type* type;  // Neither a struct nor an array.
  };

  explicit ArgumentLayout(abi::TypeRef type) : path_{std::move(type)} {}
  static Result<ArgumentLayout> describe(std::vector<ArgumentDescription> members);

  const abi::Type& type() const { return *path_.back(); }

  Result<Field> field(uint64_t id) const;
  // Fails if the field is of another type.
  Result<Field> field(uint64_t id, abi::DataType dataType) const;
  Result<Field> pointerField(uint64_t id) const;

  // The layout of what the pointer with this id points to.
  Result<ArgumentLayout> pointee(uint64_t id) const;

 private:
  // The types from the kernel's argument to this one, in which a pointer back finds its struct.
  std::vector<abi::TypeRef> path_;
};

}  // namespace ingot::runtime
