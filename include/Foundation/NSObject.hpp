// Every class of the API is an empty handle: a pointer to one is the address of an object inside
// the library. A method called on a null pointer does nothing and returns zero, provided that the
// caller is compiled with -fno-delete-null-pointer-checks.
//
// The caller owns what alloc, copy and the functions named new..., Create... and Copy... return.
// Any other result belongs to the object that was asked, or to the thread's autorelease pool.
#pragma once

#include "NSTypes.hpp"

namespace NS {

class Object;
class String;

namespace Private {

class INGOT_API Handle {
 public:
  Handle() = delete;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() = delete;

 protected:
  void* retainObject();
  void releaseObject();
  void* autoreleaseObject();
  UInteger countReferences() const;
  void* copyObject() const;
};

}  // namespace Private

// Handles are never constructed, and each level narrows the return types of the one above.
// NOLINTBEGIN(bugprone-crtp-*, bugprone-derived-method-*)
template <class Class, class Base = Object>
class INGOT_API Referencing : public Base {
 public:
  Class* retain() { return static_cast<Class*>(this->retainObject()); }
  void release() { this->releaseObject(); }
  Class* autorelease() { return static_cast<Class*>(this->autoreleaseObject()); }
  UInteger retainCount() const { return this->countReferences(); }
};

template <class Class, class Base = Object>
class INGOT_API Copying : public Referencing<Class, Base> {
 public:
  Class* copy() const { return static_cast<Class*>(this->copyObject()); }
};
// NOLINTEND(bugprone-crtp-*, bugprone-derived-method-*)

// The base of every class. An object lives until its last reference is released, and any thread may
// retain or release it.
class INGOT_API Object : public Referencing<Object, Private::Handle> {
 public:
  UInteger hash() const;
  bool isEqual(const Object* object) const;
  String* description() const;
  String* debugDescription() const;
};

}  // namespace NS
