#include "objc/pools.hpp"

#include <objc/runtime.h>
#include <pthread.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "objc/references.hpp"
#include "support/findings.hpp"

namespace ingot::objc {
namespace {

void warnOfLeak(id object) {
  const char* name = object_getClassName(object);
  const std::vector<HostFrame> frames = CallStack::capture().frames();
  reportFinding(
      {.kind = "no-pool",
       .identity = fmt::format("{} {}", name, frames.empty() ? 0 : frames.front().address),
       .message = fmt::format("an object of the class {} is autoreleased on a thread with no "
                              "autorelease pool, so it leaks",
                              name),
       .calls = {{"called", frames}}});
}

struct Stack {
  // Oldest first. A null entry marks the start of a pool.
  std::vector<id> objects;
  size_t openPools = 0;
  id offered = nullptr;
  uintptr_t offeredAt = 0;

  void add(id object) {
    if (openPools == 0 && checksApi()) warnOfLeak(object);
    objects.push_back(object);
  }

  void withdrawOffer() {
    if (offered != nullptr) add(std::exchange(offered, nullptr));
  }

  void drainTo(size_t depth) {
    // A release may add to the stack.
    for (withdrawOffer(); objects.size() > depth; withdrawOffer()) {
      id object = objects.back();
      objects.pop_back();
      if (object == nullptr) --openPools;
      objc_release(object);
    }
  }
};

[[gnu::tls_model("initial-exec")]] thread_local constinit Stack* threadStack = nullptr;

Stack& stack() {
  if (threadStack != nullptr) return *threadStack;
  // A key rather than a thread_local destructor, which would also run for the main thread at exit.
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void*) {
      threadStack->drainTo(0);
      delete std::exchange(threadStack, nullptr);
    });
    return created;
  }();
  threadStack = new Stack;
  pthread_setspecific(key, threadStack);
  return *threadStack;
}

}  // namespace

void addToPool(id object) { stack().add(object); }

bool emptyPoolOf(id object, void* pool) {
  const auto first = reinterpret_cast<size_t>(pool);
  Stack& own = stack();
  if (first >= own.objects.size() || own.objects[first] != object) return false;
  own.drainTo(first + 1);
  own.objects.pop_back();
  return true;
}

void offerResult(id object, const void* returnAddress) {
  Stack& own = stack();
  own.withdrawOffer();
  own.offered = object;
  own.offeredAt = reinterpret_cast<uintptr_t>(returnAddress);
}

bool takeResult(id object, const void* returnAddress) {
  // The bytes of a call, and of the moves before it that unoptimised code may have.
  constexpr uintptr_t kNextCall = 24;
  Stack& own = stack();
  const uintptr_t distance = reinterpret_cast<uintptr_t>(returnAddress) - own.offeredAt;
  if (own.offered != object || distance > kNextCall) return false;
  own.offered = nullptr;
  return true;
}

}  // namespace ingot::objc

// A pool is named by the size of the stack once its mark is on it.
void* objc_autoreleasePoolPush() {
  auto& own = ingot::objc::stack();
  own.withdrawOffer();
  own.objects.push_back(nullptr);
  ++own.openPools;
  return reinterpret_cast<void*>(own.objects.size());
}

void objc_autoreleasePoolPop(void* pool) {
  ingot::objc::stack().drainTo(reinterpret_cast<size_t>(pool) - 1);
}
