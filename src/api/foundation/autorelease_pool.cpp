#include "api/foundation/autorelease_pool.hpp"

#include <pthread.h>

#include <Foundation/NSAutoreleasePool.hpp>
#include <optional>
#include <vector>

#include "support/findings.hpp"

namespace ingot::api {
namespace {

// A thread's autoreleased objects, oldest first. Each open pool is an entry too, below its objects.
using Stack = std::vector<Object*>;

thread_local Stack* threadStack = nullptr;
thread_local size_t openPools = 0;

class Pool final : public Implements<NS::AutoreleasePool> {
 public:
  void open();
  void release() override;

 private:
  std::optional<size_t> depth_;
};

void drainTo(Stack& stack, size_t depth) {
  // A release may add to the stack.
  while (stack.size() > depth) {
    Object* object = stack.back();
    stack.pop_back();
    object->release();
  }
}

Stack& stack() {
  // A key rather than a thread_local destructor, which would also run for the main thread at exit.
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void*) {
      drainTo(*threadStack, 0);
      delete std::exchange(threadStack, nullptr);
    });
    return created;
  }();
  if (threadStack == nullptr) {
    threadStack = new Stack;
    pthread_setspecific(key, threadStack);
  }
  return *threadStack;
}

void Pool::open() {
  depth_ = stack().size();
  stack().push_back(this);
  ++openPools;
}

void Pool::release() {
  // Draining comes back here for the pool's own entry, by which time that is off the stack.
  if (depth_ && *depth_ < stack().size() && stack()[*depth_] == this) {
    drainTo(stack(), *depth_);
  } else {
    openPools -= depth_.has_value();
    delete this;
  }
}

}  // namespace

void addToPool(Object& object) {
  if (openPools == 0 && checksApi())
    reportMisuse("api-misuse",
                 "an object is autoreleased on a thread with no NS::AutoreleasePool, so it leaks");
  stack().push_back(&object);
}

PoolScope::PoolScope() : depth_(stack().size()) { ++openPools; }

PoolScope::~PoolScope() {
  drainTo(stack(), depth_);
  --openPools;
}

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
