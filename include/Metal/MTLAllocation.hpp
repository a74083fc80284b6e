#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

// Anything that a residency set can hold.
class INGOT_PROTOCOL Allocation : public NS::Referencing<Allocation> {
 public:
  NS::UInteger allocatedSize() const;
};

}  // namespace MTL
