// Keeps Ingot's state whole across fork.
//
// A child has only the thread that forked, so it inherits whatever the others were in the middle
// of. Short work is therefore done behind a ForkBarrier, which fork waits for. Work that may be
// long, such as running a kernel, is not waited for: its owner starts afresh through AfterFork.
#pragma once

#include <functional>
#include <list>
#include <memory>

namespace ingot {

// While one lives, a fork by another thread waits. They nest. The thread must not wait for another
// thread that has yet to open one, since that cannot happen once a fork has begun.
class ForkBarrier {
 public:
  ForkBarrier() { open(); }
  ForkBarrier(const ForkBarrier&) = delete;
  ForkBarrier& operator=(const ForkBarrier&) = delete;
  ~ForkBarrier() { close(); }

  static void open();
  static void close();
};

// While one lives, a child calls its function before fork returns there. The function must be quick
// and call none of the program's code, since most children only go on to exec. As a member it is
// declared last, so that the function sees a whole object.
class AfterFork {
 public:
  explicit AfterFork(std::function<void()> inChild);
  AfterFork(const AfterFork&) = delete;
  AfterFork& operator=(const AfterFork&) = delete;
  ~AfterFork();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

// Gives up an object without destroying it, and leaves an empty one in its place. A child does so
// with what belongs to its parent's threads.
template <class T>
void abandon(T& object) {
  std::construct_at(&object);
}

}  // namespace ingot
