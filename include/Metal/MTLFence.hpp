#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class Device;

// Orders encoders. One that waits for a fence starts after every update of it that was committed
// earlier, on any queue. A wait with no update before it holds nothing up.
class INGOT_PROTOCOL Fence : public NS::Referencing<Fence> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);
};

}  // namespace MTL
