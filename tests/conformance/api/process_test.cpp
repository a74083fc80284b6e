// What else may be in a program's process.
#include <dlfcn.h>

#include "harness.hpp"

namespace ingot::test {
namespace {

// In a new process, so that the other LLVM comes first and offers its symbols to all.
[[noreturn]] void runAfterLoading(const char* library) {
  void* llvm = dlopen(library, RTLD_NOW | RTLD_GLOBAL);
  const auto createContext = reinterpret_cast<void* (*)()>(dlsym(llvm, "LLVMContextCreate"));
  const auto disposeContext = reinterpret_cast<void (*)(void*)>(dlsym(llvm, "LLVMContextDispose"));
  void* context = createContext();
  std::vector<float> values{4, 9};
  const bool ran = run(R"(kernel void k(device float* v, uint i [[thread_position_in_grid]]) {
                            v[i] = precise::sqrt(v[i]);
                          })",
                       "k", threads(2, 2), values);
  disposeContext(context);
  std::exit(ran && values == std::vector<float>{2, 3} ? EXIT_SUCCESS : EXIT_FAILURE);
}

class AnotherLlvmDeathTest : public testing::TestWithParam<const char*> {};

TEST_P(AnotherLlvmDeathTest, WorksBesideOurs) {
  if (dlopen(GetParam(), RTLD_LAZY) == nullptr) GTEST_SKIP() << dlerror();
  EXPECT_EXIT(runAfterLoading(GetParam()), testing::ExitedWithCode(EXIT_SUCCESS), "");
}

// The version that Ingot holds, and the one that Debian's PoCL and Mesa bring.
INSTANTIATE_TEST_SUITE_P(Versions, AnotherLlvmDeathTest,
                         testing::Values("libLLVM.so.22.1", "libLLVM-15.so.1"));

}  // namespace
}  // namespace ingot::test
