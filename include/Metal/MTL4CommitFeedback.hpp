#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL4 {

class CommitFeedback;

using CommitFeedbackHandlerFunction = std::function<void(CommitFeedback*)>;
#ifdef __BLOCKS__
using CommitFeedbackHandler = void (^)(CommitFeedback*);
#endif

// Says how the command buffers of one commit ended.
class INGOT_PROTOCOL CommitFeedback : public NS::Referencing<CommitFeedback> {
 public:
  // This is the error of the first command buffer that failed, or nil if none did.
  NS::Error* error() const;

  // The times are in seconds on CLOCK_MONOTONIC.
  CFTimeInterval GPUStartTime() const;
  CFTimeInterval GPUEndTime() const;
};

}  // namespace MTL4
