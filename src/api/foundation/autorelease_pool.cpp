#include <Foundation/NSAutoreleasePool.hpp>

#include "api/foundation/object.hpp"
#include "objc/pools.hpp"

namespace ingot::api {
namespace {

// It is the first object in its own pool, so draining an outer pool frees it too.
class Pool final : public Implements<NS::AutoreleasePool> {
 public:
  void open() {
    pool_ = objc_autoreleasePoolPush();
    objc::addToPool(address());
  }

  void release() override {
    // An outer pool that is being drained has already taken this one's entry.
    if (pool_ != nullptr && objc::emptyPoolOf(address(), pool_)) objc_autoreleasePoolPop(pool_);
    destroy();
  }

 private:
  void* pool_ = nullptr;
};

}  // namespace
}  // namespace ingot::api

namespace api = ingot::api;

namespace NS {

AutoreleasePool* AutoreleasePool::alloc() { return owned(api::make<api::Pool>()); }

AutoreleasePool* AutoreleasePool::init() {
  INGOT_SELF(api::Pool, nullptr);
  self.open();
  return this;
}

void AutoreleasePool::drain() { release(); }

void AutoreleasePool::addObject(Object* object) {
  INGOT_SELF(api::Pool);
  object->autorelease();
}

}  // namespace NS
