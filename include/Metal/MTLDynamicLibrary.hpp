#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class Device;

extern INGOT_API NS::String* const DynamicLibraryDomain INGOT_TEXT("MTLDynamicLibraryDomain");

enum DynamicLibraryError : NS::UInteger {
  DynamicLibraryErrorNone = 0,
  DynamicLibraryErrorInvalidFile = 1,
  DynamicLibraryErrorCompilationFailure = 2,
  DynamicLibraryErrorUnresolvedInstallName = 3,
  DynamicLibraryErrorDependencyLoadFailure = 4,
  DynamicLibraryErrorUnsupported = 5,
};

// Exports functions and constants to the sources that are compiled against it. It is linked into
// each pipeline that needs it, and is found by its install name.
class INGOT_PROTOCOL DynamicLibrary : public NS::Referencing<DynamicLibrary> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  NS::String* installName() const;
  bool serializeToURL(const NS::URL* url, NS::Error** error) INGOT_OBJC("serializeToURL:error:");
};

}  // namespace MTL
