#pragma once

#include "NSEnumerator.hpp"
#include "NSObject.hpp"

namespace NS {

// An immutable list, which retains its elements. An index past the end is reported on stderr.
class INGOT_API Array : public Copying<Array> {
 public:
  static Array* array();
  static Array* array(const Object* object);
  static Array* array(const Object* const* objects, UInteger count);

  static Array* alloc();
  Array* init();
  Array* init(const Object* const* objects, UInteger count);

  template <class Element = Object>
  Element* object(UInteger index) const {
    return reinterpret_cast<Element*>(objectAt(index));
  }
  UInteger count() const;
  Enumerator<Object>* objectEnumerator() const;

 private:
  Object* objectAt(UInteger index) const;
};

}  // namespace NS
