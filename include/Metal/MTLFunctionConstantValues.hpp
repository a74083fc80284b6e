#pragma once

#include "MTLDataType.hpp"

namespace MTL {

// Holds values for a function's constants, by index or by name. Each value is copied when it is
// set.
class INGOT_API FunctionConstantValues : public NS::Copying<FunctionConstantValues> {
 public:
  static FunctionConstantValues* alloc();
  FunctionConstantValues* init();

  void setConstantValue(const void* value, DataType type, NS::UInteger index)
      INGOT_OBJC("setConstantValue:type:atIndex:");
  void setConstantValue(const void* value, DataType type, const NS::String* name)
      INGOT_OBJC("setConstantValue:type:withName:");
  void setConstantValues(const void* values, DataType type, NS::Range range)
      INGOT_OBJC("setConstantValues:type:withRange:");
  void reset();
};

}  // namespace MTL
