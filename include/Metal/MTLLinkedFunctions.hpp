#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

// Lists the functions to link into a pipeline. Each array holds visible Function objects.
class INGOT_API LinkedFunctions : public NS::Copying<LinkedFunctions> {
 public:
  static LinkedFunctions* linkedFunctions();
  static LinkedFunctions* alloc();
  LinkedFunctions* init();

  NS::Array* functions() const INGOT_OF(Function);
  void setFunctions(const NS::Array* functions);
  // These were made with FunctionOptionCompileToBinary.
  NS::Array* binaryFunctions() const INGOT_OF(Function);
  void setBinaryFunctions(const NS::Array* binaryFunctions);
  // These can be called by name, and have no handles.
  NS::Array* privateFunctions() const INGOT_OF(Function);
  void setPrivateFunctions(const NS::Array* privateFunctions);
  // This is only a hint: a call site considers every linked function of its type.
  NS::Dictionary* groups() const;
  void setGroups(const NS::Dictionary* groups);
};

}  // namespace MTL
