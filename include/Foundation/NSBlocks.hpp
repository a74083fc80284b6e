// With Clang's -fblocks, whatever takes a std::function takes a block too. Link -lBlocksRuntime.
#pragma once

#ifdef __BLOCKS__

#include <Block.h>

#include <functional>
#include <memory>

namespace NS::Private {

// A block lives on its caller's stack until it is copied.
template <class... Arguments>
std::function<void(Arguments...)> hold(void (^block)(Arguments...)) {
  if (block == nullptr) return nullptr;
  const std::shared_ptr<void> copy(_Block_copy((const void*)block), _Block_release);
  return [copy](Arguments... arguments) { ((void (^)(Arguments...))copy.get())(arguments...); };
}

}  // namespace NS::Private

#endif
