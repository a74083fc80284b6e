#pragma once

#include "MTL4FunctionDescriptor.hpp"

namespace MTL {
class FunctionConstantValues;
}  // namespace MTL

namespace MTL4 {

// Gives another descriptor's function the values of its function constants, and perhaps a new name.
class INGOT_API SpecializedFunctionDescriptor
    : public NS::Copying<SpecializedFunctionDescriptor, FunctionDescriptor> {
 public:
  static SpecializedFunctionDescriptor* alloc();
  SpecializedFunctionDescriptor* init();

  FunctionDescriptor* functionDescriptor() const;
  void setFunctionDescriptor(const FunctionDescriptor* functionDescriptor);
  NS::String* specializedName() const;
  void setSpecializedName(const NS::String* specializedName);
  MTL::FunctionConstantValues* constantValues() const;
  void setConstantValues(const MTL::FunctionConstantValues* constantValues);
};

}  // namespace MTL4
