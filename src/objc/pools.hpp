// Each thread's stack of autorelease pools, which C++ and Objective-C share.
#pragma once

#include <objc/objc.h>

#include <cstddef>

OBJC_EXPORT void* objc_autoreleasePoolPush();
// Also pops the pools that were pushed after this one.
OBJC_EXPORT void objc_autoreleasePoolPop(void* pool);

namespace ingot::objc {

// Hands one reference to the thread's innermost pool. With no pool it is released when the thread
// ends, and so never on the main thread, as on a Mac.
void addToPool(id object);

// If the object is the first in that pool, this takes it out, releases the others and returns true.
bool emptyPoolOf(id object, void* pool);

// A function under ARC offers its result, and a caller under ARC takes it with its very next call.
// The result then skips the pool, and is freed as early as on a Mac. Each side passes its return
// address. An offer that is not taken is an autorelease.
void offerResult(id object, const void* returnAddress);
bool takeResult(id object, const void* returnAddress);

// A pool for the length of a scope, as around each call to a user's handler.
class PoolScope {
 public:
  PoolScope() : pool_(objc_autoreleasePoolPush()) {}
  PoolScope(const PoolScope&) = delete;
  PoolScope& operator=(const PoolScope&) = delete;
  ~PoolScope() { objc_autoreleasePoolPop(pool_); }

 private:
  void* pool_;
};

}  // namespace ingot::objc
