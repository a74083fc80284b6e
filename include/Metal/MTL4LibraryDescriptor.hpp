#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {
class CompileOptions;
}  // namespace MTL

namespace MTL4 {

// Holds a source, and the options to compile it with.
class INGOT_API LibraryDescriptor : public NS::Copying<LibraryDescriptor> {
 public:
  static LibraryDescriptor* alloc();
  LibraryDescriptor* init();

  NS::String* source() const;
  void setSource(const NS::String* source);
  MTL::CompileOptions* options() const;
  void setOptions(const MTL::CompileOptions* options);
  // Diagnostics call the source by this name.
  NS::String* name() const;
  void setName(const NS::String* name);
};

}  // namespace MTL4
