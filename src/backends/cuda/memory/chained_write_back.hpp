// A write-back that follows a list on the list's own stream, and so needs no trip to the host.
//
// It must not overlap any other merge, and no other merge may wait for the list's kernels. So the
// host cancels it before it enqueues one. Each side raises its flag in a MergeClaim and then reads
// the other's: either the write-back stores nothing, or the host learns that it has started.
#pragma once

#include "backends/cuda/event_pool.hpp"
#include "backends/cuda/memory/mailbox.hpp"
#include "backends/cuda/memory/merger.hpp"

namespace ingot::cuda {

struct ChainedWriteBack {
  Mailbox claim;
  EventPool::Event end;

  // Returns whether it has started all the same. The list's kernels have then ended.
  bool cancel() const {
    auto& [isCancelled, hasStarted] = *reinterpret_cast<MergeClaim*>(claim.host);
    isCancelled = 1;
    return hasStarted != 0;
  }
};

}  // namespace ingot::cuda
