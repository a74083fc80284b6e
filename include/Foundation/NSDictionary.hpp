#pragma once

#include "NSEnumerator.hpp"
#include "NSObject.hpp"

namespace NS {

// An immutable map, which keeps its keys and values alive. Keys are compared with isEqual.
class INGOT_API Dictionary : public Copying<Dictionary> {
 public:
  static Dictionary* dictionary();
  static Dictionary* dictionary(const Object* object, const Object* key);
  static Dictionary* dictionary(const Object* const* objects, const Object* const* keys,
                                UInteger count);

  static Dictionary* alloc();
  Dictionary* init();
  Dictionary* init(const Object* const* objects, const Object* const* keys, UInteger count);

  template <class Key = Object>
  Enumerator<Key>* keyEnumerator() const {
    return reinterpret_cast<Enumerator<Key>*>(enumerateKeys());
  }
  template <class Element = Object>
  Element* object(const Object* key) const {
    return reinterpret_cast<Element*>(objectFor(key));
  }
  UInteger count() const;

 private:
  Enumerator<Object>* enumerateKeys() const;
  Object* objectFor(const Object* key) const;
};

}  // namespace NS
