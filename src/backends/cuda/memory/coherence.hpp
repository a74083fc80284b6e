// Keeps the host's and the device's view of each buffer in agreement.
//
// Kernels work on device memory. Once the host asks for a buffer's contents, it also has a mirror
// on the host, and a twin on the device that holds what both sides last agreed on. A side's changes
// are the bytes in which it differs from the twin, and only those travel, so the host and a kernel
// may write neighbouring bytes at the same time.
//
// Writing single bytes to the host is ten times slower than writing words, and one float seldom
// differs from another in all of its bytes. But while all running work stores whole granules of 2
// or 4 bytes, a change to one byte shows that it stored the others too, and they can travel along.
//
// Two merges of one buffer must not overlap, so all go through one stream. That stream never waits
// for a user's kernel: a write-back is enqueued only once the kernels have ended.
#pragma once

#include <memory>
#include <set>
#include <unordered_set>
#include <vector>

#include "backends/cuda/context.hpp"
#include "backends/cuda/memory/transfers.hpp"
#include "hal/device.hpp"
#include "support/mutex.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {

// Safe to use from many threads.
class Coherence {
 public:
  static Result<std::unique_ptr<Coherence>> create(const Context& context);

  Coherence(const Context& context, StreamHandle stream, EventHandle published, Merger merger);

  // As hal::Device's.
  Result<std::unique_ptr<hal::Memory>> allocate(uint64_t size);
  Result<std::unique_ptr<hal::Memory>> wrap(void* host, uint64_t size);

  // The number of the list's buffers that share host memory with some other buffer. Two such learn
  // of each other's changes only by way of the host: through one's write-back and the other's
  // upload.
  size_t countAliased(const hal::CommandList& list);

  // Makes what is enqueued next on `stream` see new buffers and the host's writes to those that
  // the list uses. `seen` is the stream's own record of how much it has waited for, at first 0.
  // Returns whether the stream has anything to wait for.
  Result<bool> upload(const hal::CommandList& list, uint32_t granule, CUstream stream,
                      uint64_t& seen);

  // Shows the host what a list wrote, once it has ended. It blocks, on `spare`. Returns whether
  // there was anything to look at.
  Result<bool> writeBack(const hal::CommandList& list, uint32_t granule, CUevent spare);

 private:
  class Buffer;

  Result<Block> allocateZeros(uint64_t size);
  Result<std::unique_ptr<Buffer>> makeBuffer(uint64_t size);
  Result<void*> contentsOf(Buffer& buffer);
  void retire(Buffer& buffer);

  // The mutex is held for these.
  void countAliasesOf(Buffer& buffer, int change);
  std::vector<Buffer*> mirroredBuffersOf(const hal::CommandList& list, bool writtenOnly) const;
  Transfers startTransfers(uint32_t granule);
  void findChanges(const std::vector<Buffer*>& buffers);
  Status uploadChanges(const std::vector<Buffer*>& buffers);

  const Context& context_;
  StreamHandle stream_;
  Merger merger_;
  // Blocks may be freed while stream_ still works on them, since their next use is on it too.
  std::unique_ptr<Pool> devicePool_;
  std::unique_ptr<Pool> hostPool_;
  HostSlabs* hostSlabs_ = nullptr;  // The source of hostPool_.

  Mutex mutex_;
  std::unordered_set<Buffer*> mirrored_;
  std::atomic<size_t> aliasPairs_ = 0;
  uint64_t bytesUntilPinSearch_ = 0;
  std::multiset<uint32_t> runningGranules_;  // Of the lists between upload and writeBack.
  uint32_t unpublishedGranule_ = 1;          // The largest of the write-backs since published_.
  // Work on stream_ that kernels must wait for raises the version; published_ follows that work.
  uint64_t version_ = 0;
  uint64_t publishedVersion_ = 0;
  EventHandle published_;
};

}  // namespace ingot::cuda
