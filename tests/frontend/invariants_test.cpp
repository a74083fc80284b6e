#include "compiler/ir/invariants.hpp"

#include <gmock/gmock.h>

#include "compiler/ir/isolated.hpp"

namespace ingot::compiler {
namespace {

TEST(Invariants, ABrokenOneEndsOnlyItsCompileAndSaysWhere) {
  int line = 0;
  bool wentOn = false;
  const auto compile = [&](bool holds) {
    return isolated("a test", [&]() -> Status {
      line = __LINE__ + 1;
      checkInvariant(holds, "every lane has a mask");
      wentOn = true;
      return {};
    });
  };
  const Status broken = compile(false);
  ASSERT_FALSE(broken);
  EXPECT_FALSE(wentOn);
  EXPECT_EQ(broken.error().kind, ErrorKind::Internal);
  EXPECT_THAT(
      broken.error().message,
      testing::EndsWith(fmt::format("\"every lane has a mask\" at invariants_test.cpp:{}", line)));
  EXPECT_TRUE(compile(true));
  EXPECT_TRUE(wentOn);
}

}  // namespace
}  // namespace ingot::compiler
