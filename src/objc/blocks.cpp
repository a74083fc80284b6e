#include "objc/blocks.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "objc/classes.hpp"
#include "objc/references.hpp"
#include "objc/side_table.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses these names.
extern "C" {
OBJC_VISIBLE void* _NSConcreteStackBlock[32];
OBJC_VISIBLE void* _NSConcreteMallocBlock[32];
OBJC_VISIBLE void* _NSConcreteGlobalBlock[32];
}

namespace {

// The count and kIsOnHeap are where libBlocksRuntime has them, since a program may link that too.
enum Flag : uint32_t {
  kCount = 0xffff,
  kHasSideData = 1 << 16,
  kIsOnHeap = 1 << 24,
  kHasHelpers = 1 << 25,
  kIsGlobal = 1 << 28,
};

struct BlockLiteral {
  struct Descriptor {
    size_t reserved;
    size_t size;
    void (*copy)(void* to, const void* from);
    void (*dispose)(const void* block);
  };

  void* isa;
  std::atomic<uint32_t> flags;
  uint32_t reserved;
  void (*function)();
  const Descriptor* descriptor;
};

// A __block variable. It moves to the heap with the first block that captures it.
struct Variable {
  void* storage;  // The compiler leaves this word null. On the heap it is what to free.
  Variable* forwarding;
  std::atomic<uint32_t> flags;
  uint32_t size;
  void (*copy)(void* to, void* from);
  void (*dispose)(void* variable);
};

// What a helper says that a captured field is.
enum Field {
  kObject = 3,
  kBlock = 7,
  kVariable = 8,
  kWeakVariable = 8 | 16,
};

// A count that reaches its limit stays there. Returns the count before, and leaves zero alone.
uint32_t addToCount(std::atomic<uint32_t>& flags, int change) {
  uint32_t word = flags.load();
  while ((word & kCount) != 0 && (word & kCount) != kCount &&
         !flags.compare_exchange_weak(word, word + change)) {
  }
  return word & kCount;
}

// Captured vectors may need more alignment than malloc's, and neither kind of header says so. But
// they have it in the original.
size_t alignmentFor(const void* original, size_t size) {
  constexpr size_t kMost = 64;
  const size_t has = size_t{1} << std::countr_zero(reinterpret_cast<uintptr_t>(original) | kMost);
  return size >= kMost ? std::max(has, alignof(max_align_t)) : alignof(max_align_t);
}

// Another runtime may free the copy, so it starts its allocation.
BlockLiteral* copyToHeap(const BlockLiteral* original) {
  const size_t size = original->descriptor->size;
  void* copy = nullptr;
  if (posix_memalign(&copy, alignmentFor(original, size), size) != 0) throw std::bad_alloc();
  return static_cast<BlockLiteral*>(std::memcpy(copy, static_cast<const void*>(original), size));
}

// Aligned allocation is several times slower than malloc, and fragments the heap.
Variable* copyToHeap(const Variable* original) {
  const size_t alignment = alignmentFor(original, original->size);
  size_t room = original->size + alignment - alignof(max_align_t);
  void* storage = operator new(room);
  void* place = storage;
  std::align(alignment, original->size, place, room);
  auto* copy = static_cast<Variable*>(
      std::memcpy(place, static_cast<const void*>(original), original->size));
  copy->storage = storage;
  return copy;
}

Variable* retainVariable(Variable* variable) {
  if ((variable->forwarding->flags & kIsOnHeap) != 0) {
    addToCount(variable->forwarding->flags, 1);
    return variable->forwarding;
  }
  Variable* copy = copyToHeap(variable);
  // The scope that declares it holds the second reference.
  copy->flags.store((variable->flags & ~kCount) | kIsOnHeap | 2, std::memory_order_relaxed);
  copy->forwarding = variable->forwarding = copy;
  if ((copy->flags & kHasHelpers) != 0) copy->copy(copy, variable);
  return copy;
}

void releaseVariable(Variable* variable) {
  if ((variable->flags & kIsOnHeap) == 0 || addToCount(variable->flags, -1) != 1) return;
  if ((variable->flags & kHasHelpers) != 0) variable->dispose(variable);
  operator delete(variable->storage);
}

BlockLiteral* asBlock(const void* block) {
  return static_cast<BlockLiteral*>(const_cast<void*>(block));
}
bool isOnHeap(const void* block) { return (asBlock(block)->flags & kIsOnHeap) != 0; }

}  // namespace

void* _Block_copy(const void* original) {
  BlockLiteral* block = asBlock(original);
  if (block == nullptr || (block->flags & kIsGlobal) != 0) return block;
  if (isOnHeap(block)) {
    addToCount(block->flags, 1);
    return block;
  }
  BlockLiteral* copy = copyToHeap(block);
  copy->isa = static_cast<void*>(_NSConcreteMallocBlock);
  copy->flags.store((block->flags & ~kCount) | kIsOnHeap | 1, std::memory_order_relaxed);
  if ((copy->flags & kHasHelpers) != 0) copy->descriptor->copy(copy, block);
  return copy;
}

void _Block_release(const void* released) {
  BlockLiteral* block = asBlock(released);
  if (block == nullptr || !isOnHeap(block) || addToCount(block->flags, -1) != 1) return;
  if ((block->flags & kHasHelpers) != 0) block->descriptor->dispose(block);
  if ((block->flags & kHasSideData) != 0) ingot::objc::dropSideData(reinterpret_cast<id>(block));
  std::free(block);
}

// Any other kind of field is the contents of a __block variable, which it does not own.
OBJC_EXPORT void _Block_object_assign(void** to, void* value, int field) {
  switch (field) {
    case kObject: *to = objc_retain(static_cast<id>(value)); break;
    case kBlock: *to = _Block_copy(value); break;
    case kVariable:
    case kWeakVariable: *to = retainVariable(static_cast<Variable*>(value)); break;
    default: *to = value;
  }
}

OBJC_EXPORT void _Block_object_dispose(void* value, int field) {
  switch (field) {
    case kObject: objc_release(static_cast<id>(value)); break;
    case kBlock: _Block_release(value); break;
    case kVariable:
    case kWeakVariable: releaseVariable(static_cast<Variable*>(value)->forwarding); break;
    default: break;
  }
}

namespace ingot::objc {

void defineBlockClasses(Class superclass) {
  defineClassAt(static_cast<void*>(_NSConcreteStackBlock), "__NSStackBlock__", superclass);
  defineClassAt(static_cast<void*>(_NSConcreteMallocBlock), "__NSMallocBlock__", superclass);
  defineClassAt(static_cast<void*>(_NSConcreteGlobalBlock), "__NSGlobalBlock__", superclass);
}
// NOLINTEND(bugprone-reserved-identifier)

void retainBlock(id block) { tryRetainBlock(block); }

bool tryRetainBlock(id block) {
  return !isOnHeap(block) || addToCount(asBlock(block)->flags, 1) != 0;
}

bool markBlockSideData(id block) {
  return !isOnHeap(block) || (asBlock(block)->flags.fetch_or(kHasSideData) & kCount) != 0;
}

}  // namespace ingot::objc
