#pragma once

#include "MTL4FunctionDescriptor.hpp"

namespace MTL4 {

using BinaryFunctionOptions = NS::UInteger;
enum : BinaryFunctionOptions {
  BinaryFunctionOptionNone = 0,
  BinaryFunctionOptionPipelineIndependent = 1 << 1,
};

// Says which function a compiler is to make into a BinaryFunction.
class INGOT_API BinaryFunctionDescriptor : public NS::Copying<BinaryFunctionDescriptor> {
 public:
  static BinaryFunctionDescriptor* alloc();
  BinaryFunctionDescriptor* init();

  FunctionDescriptor* functionDescriptor() const;
  void setFunctionDescriptor(const FunctionDescriptor* functionDescriptor);
  // The function is linked under this name.
  NS::String* name() const;
  void setName(const NS::String* name);
  BinaryFunctionOptions options() const;
  void setOptions(BinaryFunctionOptions options);
};

}  // namespace MTL4
