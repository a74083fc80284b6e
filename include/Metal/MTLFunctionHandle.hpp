#pragma once

#include "MTLLibrary.hpp"

namespace MTL {

// Stands for a function in a table. It works with every pipeline that links a function of its name.
class INGOT_PROTOCOL FunctionHandle : public NS::Referencing<FunctionHandle> {
 public:
  Device* device() const;
  NS::String* name() const;
  FunctionType functionType() const;
  ResourceID gpuResourceID() const;
};

}  // namespace MTL
