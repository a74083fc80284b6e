#pragma once

#include <Metal/MTLLogState.hpp>

#include "api/foundation/object.hpp"
#include "runtime/commands/log.hpp"

namespace ingot::api {

class LogState final : public Implements<MTL::LogState> {
 public:
  explicit LogState(std::shared_ptr<runtime::Log> core) : core(std::move(core)) {}

  static std::shared_ptr<runtime::Log> coreOf(const Ref<LogState>& state) {
    return state ? state->core : nullptr;
  }

  const std::shared_ptr<runtime::Log> core;
};

}  // namespace ingot::api
