#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class FunctionConstantValues;

using FunctionOptions = NS::UInteger;
enum : FunctionOptions {
  FunctionOptionNone = 0,
  FunctionOptionCompileToBinary = 1,
  FunctionOptionFailOnBinaryArchiveMiss = 1 << 2,
  FunctionOptionPipelineIndependent = 1 << 3,
};

// Names a function of a library, and gives the values of its function constants.
class INGOT_API FunctionDescriptor : public NS::Copying<FunctionDescriptor> {
 public:
  static FunctionDescriptor* functionDescriptor();
  static FunctionDescriptor* alloc();
  FunctionDescriptor* init();

  NS::String* name() const;
  void setName(const NS::String* name);
  NS::String* specializedName() const;
  void setSpecializedName(const NS::String* specializedName);
  FunctionConstantValues* constantValues() const;
  void setConstantValues(const FunctionConstantValues* constantValues);
  FunctionOptions options() const;
  void setOptions(FunctionOptions options);
  NS::Array* binaryArchives() const;
  void setBinaryArchives(const NS::Array* binaryArchives);
};

class INGOT_API IntersectionFunctionDescriptor
    : public NS::Copying<IntersectionFunctionDescriptor, FunctionDescriptor> {
 public:
  static IntersectionFunctionDescriptor* alloc();
  IntersectionFunctionDescriptor* init();
};

}  // namespace MTL
