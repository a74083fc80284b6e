#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "abi/indirect_command.hpp"
#include "runtime/commands/list_builder.hpp"
#include "support/mutex.hpp"

namespace ingot::runtime {

// What ranges of one indirect command buffer came to, so that a range which has not changed is not
// checked and bound again. Safe to use from many threads.
class DecodeCache {
 public:
  using Commands = std::span<const abi::IndirectCommand>;
  // Its result depends on the commands alone.
  using Decode = std::function<Status(ListBuilder&, Commands)>;

  // Has the effect of `decode`. `first` is the commands' index in their buffer.
  Status append(ListBuilder& list, uint64_t first, Commands commands, const Decode& decode);

 private:
  struct Entry {
    std::vector<abi::IndirectCommand> source;
    bool isTried = false;
    std::optional<ReusableCommands> reusable;
  };

  Mutex mutex_;
  std::map<std::pair<uint64_t, size_t>, Entry> entries_;  // By first and count.
  size_t heldCommands_ = 0;
};

}  // namespace ingot::runtime
