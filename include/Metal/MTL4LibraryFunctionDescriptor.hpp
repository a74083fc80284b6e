#pragma once

#include "MTL4FunctionDescriptor.hpp"

namespace MTL {
class Library;
}  // namespace MTL

namespace MTL4 {

// Names one function of a library.
class INGOT_API LibraryFunctionDescriptor
    : public NS::Copying<LibraryFunctionDescriptor, FunctionDescriptor> {
 public:
  static LibraryFunctionDescriptor* alloc();
  LibraryFunctionDescriptor* init();

  MTL::Library* library() const;
  void setLibrary(const MTL::Library* library);
  NS::String* name() const;
  void setName(const NS::String* name);
};

}  // namespace MTL4
