#pragma once

#include "NSObject.hpp"

namespace NS {

class URL;

// An immutable sequence of bytes.
class INGOT_API Data : public Copying<Data> {
 public:
  static Data* data(const void* bytes, UInteger length);
  // This gives a file's contents, or nil if the file cannot be read.
  static Data* data(String* path);
  static Data* data(URL* url);

  const void* bytes() const;
  void* mutableBytes() const;
  UInteger length() const;
};

}  // namespace NS
