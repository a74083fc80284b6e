#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {
class Device;
}  // namespace MTL

namespace MTL4 {

class INGOT_API CommandAllocatorDescriptor : public NS::Copying<CommandAllocatorDescriptor> {
 public:
  static CommandAllocatorDescriptor* alloc();
  CommandAllocatorDescriptor* init();

  NS::String* label() const;
  void setLabel(const NS::String* label);
};

// Serves one command buffer at a time, from its beginning to its end. It only counts bytes:
// commands are freed as they complete.
class INGOT_PROTOCOL CommandAllocator : public NS::Referencing<CommandAllocator> {
 public:
  MTL::Device* device() const;
  NS::String* label() const;

  // This counts the bytes of the commands encoded since the last reset.
  uint64_t allocatedSize();
  void reset();
};

}  // namespace MTL4
