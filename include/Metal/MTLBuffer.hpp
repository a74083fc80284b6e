#pragma once

#include "MTLGPUAddress.hpp"
#include "MTLResource.hpp"

namespace MTL {

class Tensor;
class TensorDescriptor;
class Texture;
class TextureDescriptor;

// Memory that kernels read and write. Unless it is no-copy or in a heap, it starts as zeros. The
// host may rely on a kernel's writes once their command buffer has completed, or has signalled an
// event.
class INGOT_PROTOCOL Buffer : public NS::Referencing<Buffer, Resource> {
 public:
  NS::UInteger length() const;
  GPUAddress gpuAddress() const;

  // This is null for a private buffer.
  void* contents();
  // Managed buffers are as coherent as shared ones. This is needed only on a GPU, after a transfer
  // that Linux does not report, such as a read with O_DIRECT.
  void didModifyRange(NS::Range range) INGOT_OBJC("didModifyRange:");

  // A marker appears in a trace, with its range, when it is added.
  void addDebugMarker(const NS::String* marker, NS::Range range)
      INGOT_OBJC("addDebugMarker:range:");
  void removeAllDebugMarkers() {}

  Texture* newTexture(const TextureDescriptor* descriptor, NS::UInteger offset,
                      NS::UInteger bytesPerRow)
      INGOT_OBJC("newTextureWithDescriptor:offset:bytesPerRow:");
  Tensor* newTensor(const TensorDescriptor* descriptor, NS::UInteger offset, NS::Error** error)
      INGOT_OBJC("newTensorWithDescriptor:offset:error:");
};

}  // namespace MTL
