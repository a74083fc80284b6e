#pragma once

#include "NSObject.hpp"

namespace NS {

// Names a file, for the calls that read or write one.
class INGOT_API URL : public Copying<URL> {
 public:
  static URL* fileURLWithPath(const String* path);

  static URL* alloc();
  URL* init();
  URL* init(const String* string);
  URL* initFileURLWithPath(const String* path);

  const char* fileSystemRepresentation() const;
};

}  // namespace NS
