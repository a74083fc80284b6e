#pragma once

#include "MTLTypes.hpp"

namespace MTL {

class Buffer;
class IOCommandBuffer;
class IOFileHandle;
class SharedEvent;
class Texture;

enum IOStatus : NS::Integer {
  IOStatusPending = 0,
  IOStatusCancelled = 1,
  IOStatusError = 2,
  IOStatusComplete = 3,
};

using IOCommandBufferHandlerFunction = std::function<void(IOCommandBuffer*)>;
#ifdef __BLOCKS__
using IOCommandBufferHandler = void (^)(IOCommandBuffer*);
#endif

// A list of loads from files, which run in order. After a failure or a cancellation it loads
// nothing more, but still waits, signals and copies its status.
class INGOT_PROTOCOL IOCommandBuffer : public NS::Referencing<IOCommandBuffer> {
 public:
  NS::String* label() const;
  void setLabel(const NS::String* label);
  void pushDebugGroup(const NS::String* string) INGOT_OBJC("pushDebugGroup:");
  void popDebugGroup();

  void loadBytes(const void* pointer, NS::UInteger size, const IOFileHandle* file,
                 NS::UInteger fileOffset)
      INGOT_OBJC("loadBytes:size:sourceHandle:sourceHandleOffset:");
  void loadBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger size,
                  const IOFileHandle* file, NS::UInteger fileOffset)
      INGOT_OBJC("loadBuffer:offset:size:sourceHandle:sourceHandleOffset:");
  void loadTexture(const Texture* texture, NS::UInteger slice, NS::UInteger level, Size size,
                   NS::UInteger bytesPerRow, NS::UInteger bytesPerImage, Origin origin,
                   const IOFileHandle* file, NS::UInteger fileOffset)
      INGOT_OBJC(
          "loadTexture:slice:level:size:sourceBytesPerRow:sourceBytesPerImage:destinationOrigin:"
          "sourceHandle:sourceHandleOffset:");
  // The status has 32 bits, and is IOStatusComplete if all has gone well so far.
  void copyStatusToBuffer(const Buffer* buffer, NS::UInteger offset)
      INGOT_OBJC("copyStatusToBuffer:offset:");
  void addBarrier() {}
  void wait(const SharedEvent* event, uint64_t value) INGOT_OBJC("waitForEvent:value:");
  void signalEvent(const SharedEvent* event, uint64_t value) INGOT_OBJC("signalEvent:value:");

  void addCompletedHandler(const NS::Handler<IOCommandBuffer*>& function)
      INGOT_OBJC("addCompletedHandler:");
  void enqueue();
  void commit();
  void tryCancel();
  // This returns after the handlers have.
  void waitUntilCompleted();

  IOStatus status() const;
  NS::Error* error() const;
};

}  // namespace MTL
