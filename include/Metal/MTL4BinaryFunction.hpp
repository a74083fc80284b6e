#pragma once

#include "MTLLibrary.hpp"

namespace MTL4 {

// A visible or intersection function that can be linked into pipelines. It is compiled again as a
// part of each.
class INGOT_PROTOCOL BinaryFunction : public NS::Referencing<BinaryFunction> {
 public:
  NS::String* name() const;
  MTL::FunctionType functionType() const;
};

}  // namespace MTL4
