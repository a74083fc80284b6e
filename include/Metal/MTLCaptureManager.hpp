#pragma once

#include "MTLCaptureScope.hpp"

namespace MTL4 {
class CommandQueue;
}

namespace MTL {

extern INGOT_API NS::String* const CaptureErrorDomain INGOT_TEXT("MTLCaptureError");

enum CaptureError : NS::Integer {
  CaptureErrorNotSupported = 1,
  CaptureErrorAlreadyCapturing = 2,
  CaptureErrorInvalidDescriptor = 3,
};

enum CaptureDestination : NS::Integer {
  CaptureDestinationDeveloperTools = 1,    // Not supported.
  CaptureDestinationGPUTraceDocument = 2,  // A Perfetto trace, whatever the file's name.
};

class INGOT_API CaptureDescriptor : public NS::Copying<CaptureDescriptor> {
 public:
  static CaptureDescriptor* alloc();
  CaptureDescriptor* init();

  // This is a device, a command queue or a capture scope.
  NS::Object* captureObject() const;
  void setCaptureObject(NS::Object* captureObject);
  CaptureDestination destination() const;
  void setDestination(CaptureDestination destination);
  NS::URL* outputURL() const;
  void setOutputURL(const NS::URL* outputURL);
};

// Records a part of a run as a Perfetto trace. It never overwrites a file that has something in it.
class INGOT_API CaptureManager : public NS::Referencing<CaptureManager> {
 public:
  // All of these give the one manager.
  static CaptureManager* sharedCaptureManager();
  static CaptureManager* alloc();
  CaptureManager* init();

  bool supportsDestination(CaptureDestination destination) INGOT_OBJC("supportsDestination:");

  // A capture holds the command buffers that are made after its start and committed before its
  // stop.
  bool startCapture(const CaptureDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("startCaptureWithDescriptor:error:");
  void stopCapture();
  bool isCapturing() const;

  // These ask for Xcode, so they only say on stderr that it is not there.
  void startCapture(const Device* device) INGOT_OBJC("startCaptureWithDevice:");
  void startCapture(const CommandQueue* commandQueue) INGOT_OBJC("startCaptureWithCommandQueue:");
  void startCapture(const CaptureScope* captureScope) INGOT_OBJC("startCaptureWithScope:");

  CaptureScope* newCaptureScope(const Device* device) INGOT_OBJC("newCaptureScopeWithDevice:");
  CaptureScope* newCaptureScope(const CommandQueue* commandQueue)
      INGOT_OBJC("newCaptureScopeWithCommandQueue:");
  CaptureScope* newCaptureScope(const MTL4::CommandQueue* commandQueue)
      INGOT_OBJC("newCaptureScopeWithMTL4CommandQueue:");
  CaptureScope* defaultCaptureScope() const;
  void setDefaultCaptureScope(const CaptureScope* defaultCaptureScope);
};

}  // namespace MTL
