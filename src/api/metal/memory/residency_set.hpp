#pragma once

#include <Metal/MTLResidencySet.hpp>
#include <vector>

#include "api/metal/device.hpp"
#include "support/mutex.hpp"

namespace ingot::api {

// The residency sets of a queue or a command buffer. All memory is resident, and a kernel that
// follows pointers may reach any of it, so what remains of residency is to keep the sets alive.
// Safe to use from many threads.
class ResidencySets {
 public:
  Status add(const Device& user, const MTL::ResidencySet* const sets[], uint64_t count);
  Status remove(const MTL::ResidencySet* const sets[], uint64_t count);

  // What a command buffer holds until it completes.
  std::vector<Ref<Object>> snapshot() const;
  std::vector<Ref<Object>> take();

 private:
  mutable Mutex mutex_;
  std::vector<Ref<Object>> sets_;
};

}  // namespace ingot::api
