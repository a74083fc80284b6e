#pragma once

#include "NSObject.hpp"

namespace NS {

class Array;

namespace Private {

class INGOT_API Enumeration : public Object {
 protected:
  Object* takeNext();
  Array* takeRest();
};

}  // namespace Private

// Gives each element of a collection once. After the last one, nextObject gives nil.
template <class Element>
class INGOT_API Enumerator : public Referencing<Enumerator<Element>, Private::Enumeration> {
 public:
  Element* nextObject() { return reinterpret_cast<Element*>(this->takeNext()); }
  Array* allObjects() { return this->takeRest(); }
};

}  // namespace NS
