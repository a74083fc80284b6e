#include "support/config.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

namespace ingot {
namespace {

Result<Config> readWith(const char* variable, const char* value) {
  setenv(variable, value, 1);
  auto config = Config::read();
  unsetenv(variable);
  return config;
}

TEST(Config, SwitchesMeanWhatTheySay) {
  for (const char* on : {"1", "true", "YES", "On", "2"})
    EXPECT_TRUE(readWith("MTL_DEBUG_LAYER", on)->checksApi) << on;
  for (const char* off : {"", "0", "false", "No", "OFF"})
    EXPECT_FALSE(readWith("MTL_DEBUG_LAYER", off)->checksApi) << off;
}

TEST(Config, EveryBadValueIsAnErrorThatNamesItsVariable) {
  for (const char* variable :
       {"INGOT_DEVICE", "INGOT_GPU_FAMILY", "INGOT_CPU_THREADS", "INGOT_CPU_EXECUTOR",
        "INGOT_CPU_TIME_LIMIT_MS", "INGOT_CUDA_TARGET", "INGOT_CACHE_SIZE", "MTL_DEBUG_LAYER",
        "MTL_SHADER_VALIDATION", "MTL_LOG_LEVEL", "MTL_LOG_BUFFER_SIZE", "MTL_LOG_TO_STDERR"}) {
    for (const char* value : {"maybe", "-1", "99999999999", "sm_61"}) {
      const auto config = readWith(variable, value);
      ASSERT_FALSE(config) << variable << '=' << value;
      EXPECT_THAT(config.error().message,
                  testing::StartsWith(fmt::format("{} is \"{}\": expected ", variable, value)));
    }
  }
}

}  // namespace
}  // namespace ingot
