// Keeps the host's and the device's view of each buffer in agreement.
//
// Kernels work on device memory. Once the host asks for a buffer's contents, it also has a mirror
// on the host. Once kernels may write it too, it has a twin on the device that holds what both
// sides last agreed on. A side's changes are the bytes in which it differs from the twin, and only
// those travel, so the host and a kernel may write neighbouring bytes at the same time.
//
// Writing single bytes to the host is ten times slower than writing words, and one float seldom
// differs from another in all of its bytes. But while all running work stores whole granules of 2
// or 4 bytes, a change to one byte shows that it stored the others too, and they can travel along.
//
// Two merges of one buffer must not overlap, so all go through one stream. That stream never waits
// for a user's kernel: a write-back is enqueued only once the kernels have ended. The one
// exception is a ChainedWriteBack, for a list that runs alone.
#pragma once

#include <memory>
#include <set>
#include <unordered_set>
#include <vector>

#include "backends/cuda/context.hpp"
#include "backends/cuda/memory/chained_write_back.hpp"
#include "backends/cuda/memory/change_finder.hpp"
#include "hal/device.hpp"
#include "support/mutex.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {

// Safe to use from many threads.
class Coherence {
 public:
  // A list that the device has, and the granule that its stores keep to.
  struct Run {
    const hal::CommandList* list;
    uint32_t granule;
  };

  static Result<std::unique_ptr<Coherence>> create(const Context& context);

  Coherence(const Context& context, StreamHandle stream, EventHandle published, Merger merger);

  // As hal::Device's.
  Result<std::unique_ptr<hal::Memory>> allocate(uint64_t size);
  Result<std::unique_ptr<hal::Memory>> wrap(void* host, uint64_t size);

  Result<Mailbox> allocateMailbox(uint64_t size);

  uint64_t twinBytes() const { return twinBytes_; }

  // The number of the list's buffers that share host memory with some other buffer. Two such learn
  // of each other's changes only by way of the host: through one's write-back and the other's
  // upload.
  size_t countAliased(const hal::CommandList& list);

  // Makes what is enqueued next on `stream` see new buffers and the host's writes to those that
  // the list uses. `seen` is the stream's own record of how much it has waited for, at first 0.
  // Returns whether the stream has anything to wait for.
  Result<bool> upload(const Run& run, CUstream stream, uint64_t& seen);

  uint64_t bytesToWriteBack(const hal::CommandList& list);

  // Enqueues the write-back of a list that `stream` has just taken whole, if that list runs alone
  // and writes little. Returns null if it does not.
  Result<std::shared_ptr<const ChainedWriteBack>> chainWriteBack(const Run& run, CUstream stream,
                                                                 uint64_t seen, EventPool& events);

  // Shows the host what some lists wrote, once they and any chained write-back have ended. It
  // blocks, on `spare`. Returns whether there was anything to look at.
  Result<bool> writeBack(std::span<const Run> runs, CUevent spare);

 private:
  class Buffer;

  // How to write back every buffer that has a twin. Many small ones take one launch.
  struct WholeWriteBack {
    PoolBlock table;
    size_t tableLength = 0;
    std::vector<SharedPart> others;
  };

  Result<PoolBlock> allocateZeros(uint64_t size);
  Result<std::unique_ptr<Buffer>> makeBuffer(uint64_t size);
  Result<void*> contentsOf(SharedBuffer& buffer);
  void retire(SharedBuffer& buffer);

  // The mutex is held for these.
  void addMirror(SharedBuffer& buffer, std::unique_ptr<Mirror> mirror);
  Status addTwin(SharedBuffer& buffer);
  Status addTwins(const hal::CommandList& list);
  void countAliasesOf(SharedBuffer& buffer, const Mirror& mirror, int change);
  void countWriters(const hal::CommandList& list, int change);
  Transfers startTransfers(uint32_t granule);
  Status uploadChanges(std::span<const SharedPart> parts);
  Status planWholeWriteBack();
  Status cancelChained();

  const Context& context_;
  StreamHandle stream_;
  Merger merger_;
  Patcher patcher_;
  // Blocks may be freed while stream_ still works on them, since their next use is on it too.
  std::unique_ptr<Pool> devicePool_;
  std::unique_ptr<Pool> hostPool_;
  HostSlabs* hostSlabs_ = nullptr;  // The source of hostPool_.
  // Mailboxes have slabs of their own, since the host writes them in no order with stream_.
  std::unique_ptr<Pool> mailboxPool_;
  HostSlabs* mailboxSlabs_ = nullptr;

  Mutex mutex_;
  std::unordered_set<SharedBuffer*> mirrored_;
  std::unordered_set<SharedBuffer*> twinless_;  // Those of them that a pointer could write.
  std::optional<WholeWriteBack> wholeWriteBack_;
  ChangeFinder changes_;
  std::atomic<size_t> aliasPairs_ = 0;
  std::atomic<uint64_t> twinBytes_ = 0;  // On the device.
  size_t writersOfAnyMemory_ = 0;
  std::atomic<size_t> writeBacksOnStream_ = 0;
  std::shared_ptr<const ChainedWriteBack> chained_;  // Null once it is cancelled.
  std::multiset<uint32_t> runningGranules_;          // Of the lists between upload and writeBack.
  uint32_t unpublishedGranule_ = 1;  // The largest of the write-backs since published_.
  // Work on stream_ that kernels must wait for raises the version; published_ follows that work.
  uint64_t version_ = 0;
  uint64_t publishedVersion_ = 0;
  EventHandle published_;
};

}  // namespace ingot::cuda
