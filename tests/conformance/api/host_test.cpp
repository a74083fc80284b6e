// Ingot keeps out of the way of the program's modes, signals and limits.
#include <pthread.h>
#include <sys/resource.h>

#include <bit>
#include <cfenv>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "portable_kernels.hpp"

namespace ingot::test {
namespace {

// The register that holds the modes of floating point.
#ifdef __x86_64__
constexpr unsigned kFlushSubnormals = 0x8040;
constexpr unsigned kInexactFlag = 0x20;
unsigned floatingPointModes() { return __builtin_ia32_stmxcsr() & ~kInexactFlag; }
void setFloatingPointModes(unsigned modes) { __builtin_ia32_ldmxcsr(modes); }
#else
constexpr unsigned kFlushSubnormals = 1U << 24;
unsigned floatingPointModes() {
  uint64_t modes = 0;
  asm volatile("mrs %0, fpcr" : "=r"(modes));
  return modes;
}
void setFloatingPointModes(uint64_t modes) { asm volatile("msr fpcr, %0" : : "r"(modes)); }
#endif

TEST(Host, KernelsIgnoreTheFloatingPointEnvironmentAndLeaveItAsItWas) {
  expectFindings({"subnormal"});
  constexpr size_t kThreads = 4096;
  std::vector<float> values(4 * kThreads);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = std::array{1.F, 0x1p-125F, 0.F, 1.F}[i % 4];
  std::fenv_t saved;
  std::fegetenv(&saved);
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(FE_DOWNWARD);
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  setFloatingPointModes(floatingPointModes() | kFlushSubnormals);
  const unsigned chosen = floatingPointModes();
  // The last component is folded by the compiler.
  const auto ran = run(R"(kernel void k(device float4* v, uint i [[thread_position_in_grid]]) {
                            v[i] = float4(v[i].x / 3, v[i].y / 4, 1 / v[i].z, sqrt(float(i * 0 + 5)));
                          })",
                       "k", threads(kThreads, 64), values, MTL::MathModeSafe);
  const unsigned left = floatingPointModes();
  const int raised = std::fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
  std::fesetenv(&saved);
  ASSERT_TRUE(ran);
  EXPECT_EQ(raised, 0);
  EXPECT_EQ(left, chosen);
  const std::array expected{0x1.555556p-2F, 0x1p-127F, INFINITY, 0x1.1e377ap+1F};
  for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], expected[i % 4]) << i;
}

TEST(Host, NoOtherThreadTakesTheProgramsSignals) {
  MTL::CommandBuffer* commands = add(zeros(1 << 20), {});
  commands->addCompletedHandler([](MTL::CommandBuffer*) {});
  ASSERT_TRUE(finish(commands));
  size_t ours = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::map<std::string, std::string> status;
    std::ifstream file(task.path() / "status");
    for (std::string key, value;
         std::getline(file, key, ':') >> std::ws && std::getline(file, value);)
      status[key] = value;
    const std::string& name = status["Name"];
    if (!name.starts_with("ingot-") && !name.starts_with("cuda")) continue;
    if (!status.contains("SigBlk")) GTEST_SKIP() << "this kernel does not show signal masks";
    ++ours;
    // QEMU shifts the real-time signals, so that the first two stand for the C library's own.
    for (const int signal : {SIGINT, SIGTERM, SIGALRM, SIGCHLD, SIGUSR1, SIGRTMIN + 2})
      EXPECT_EQ(std::stoull(status["SigBlk"], nullptr, 16) >> (signal - 1) & 1, 1U) << name;
  }
  EXPECT_GE(ours, 1U);
}

TEST(Host, AThreadWithASmallStackCompilesAndRunsADeepExpression) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kHasSanitizer ? 2 << 20 : 128 << 10);
  const auto body = [](void*) -> void* {
    const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    constexpr uint32_t kTerms = 600;
    std::string sum = "x";
    uint32_t expected = 3;
    for (uint32_t i = 1; i <= kTerms; ++i) {
      sum += " + (x ^ " + std::to_string(i) + ")";
      expected += 3 ^ i;
    }
    std::vector<uint32_t> values{3};
    EXPECT_TRUE(run("kernel void k(device uint* v) { uint x = v[0]; v[0] = " + sum + "; }", "k",
                    threads(1, 1), values));
    EXPECT_EQ(values[0], expected);
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, body, nullptr), 0);
  pthread_join(thread, nullptr);
}

TEST(Host, AFailureInsideLlvmIsAnErrorAndTheNextKernelCompiles) {
  if (kHasSanitizer) GTEST_SKIP() << "the memory of abandoned work is never freed";
  expectFindings({"fault"});
  const std::vector<uint32_t> values{1};
  // Neither kind of device has this instruction of another vendor's.
  const auto failed = run(R"(uint foreign() asm("llvm.amdgcn.workitem.id.x");
                             kernel void k(device uint* v) { v[0] = foreign(); })",
                          "k", threads(1, 1), values);
  EXPECT_THAT(failed.message(), HasSubstr("the compiler failed on kernel 'k'"));
  std::vector<uint32_t> next{1};
  EXPECT_TRUE(run("kernel void k(device uint* v) { v[0] = 7; }", "k", threads(1, 1), next));
  EXPECT_THAT(next, ElementsAre(7));
}

bool canLimitAddressSpace() {
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  rlimit probe{before.rlim_cur - 1, before.rlim_max};
  setrlimit(RLIMIT_AS, &probe);
  getrlimit(RLIMIT_AS, &probe);
  setrlimit(RLIMIT_AS, &before);
  return probe.rlim_cur != before.rlim_cur;
}

class HostDeathTest : public testing::Test {
  void SetUp() override {
    if (kHasSanitizer || isGpu())
      GTEST_SKIP() << "sanitizers and NVIDIA's driver reserve more address space than the limit";
    if (!canLimitAddressSpace()) GTEST_SKIP() << "an emulator ignores the limit on address space";
  }
};

void limitAddressSpace(size_t bytes) {
  const rlimit limit{bytes, bytes};
  setrlimit(RLIMIT_AS, &limit);
}

[[noreturn]] void compileOnSixteenThreads() {
  limitAddressSpace(size_t{4} << 30);
  std::atomic<int> failures = 0;
  std::vector<std::jthread> workers(16);
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
      std::vector<int> value{0};
      failures += !run("kernel void k(device int* v) { v[0] = 5; }", "k", threads(1, 1), value) ||
                  value[0] != 5;
    });
  }
  workers.clear();
  std::_Exit(failures);
}

TEST_F(HostDeathTest, SixteenThreadsCompileWithinFourGibibytes) {
  EXPECT_EXIT(compileOnSixteenThreads(), testing::ExitedWithCode(0), "");
}

[[noreturn]] void useWithNoRoomForAThread() {
  MTL::Buffer* buffer = zeros(kPage);
  portablePipeline("add");
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  bool wasHandled = false;
  commands->addCompletedHandler([&](MTL::CommandBuffer*) { wasHandled = true; });
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  limitAddressSpace(pages * getpagesize() + (4 << 20));
  std::fputs(compileError("kernel void k() {}").c_str(), stderr);
  encodeAdd(commands, buffer, {});
  const bool isRefused = device()->newCommandQueue() == nullptr && !finish(commands);
  std::_Exit(isRefused && wasHandled ? 0 : 1);
}

TEST_F(HostDeathTest, AThreadThatCannotStartIsAnError) {
  SKIP_UNDER_CHECK("it needs memory of its own for each dispatch.");
  EXPECT_EXIT(useWithNoRoomForAThread(), testing::ExitedWithCode(0),
              "no address space left.*cannot start the thread ingot-queue");
}

}  // namespace
}  // namespace ingot::test
