// A GPU is lost after most faults, so those tests run in a process of their own.
#include <sys/mman.h>

#include <csignal>

#include "harness.hpp"

namespace ingot::test {
namespace {

constexpr auto kSource = R"(
  kernel void wild(device int* out, constant ulong& address, uint i [[thread_position_in_grid]]) {
    if (i % 1000 == 77) *(device int*)address = 1;
    threadgroup_barrier(mem_flags::mem_none);
  }
  kernel void runaway(device int* out) { for (ulong i = 0;; ++i) out[i] = -1; }
  kernel void endless(volatile device int* out) { while (simd_any(*out == 0)) {} }
  kernel void trapping(device int* out, uint i [[thread_position_in_grid]]) {
    if (i == 5) __builtin_trap();
    out[i] = simd_sum(1);
  }
  kernel void fine(device int* out, uint i [[thread_position_in_grid]]) { out[i] = i; })";

bool isGpu() { return device()->location() == MTL::DeviceLocationSlot; }

bool deviceWorks() {
  std::vector<int> out(4096);
  return run(kSource, "fine", threads(out.size(), 64), out) && out.back() == 4095;
}

MTL::CommandBuffer* dispatch(const char* kernel, uint64_t address = 0) {
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(makePipeline(kSource, kernel));
  encoder->setBuffer(makeBuffer(std::vector<int>(64)), 0, 0);
  encoder->setBytes(&address, sizeof address, 1);
  encoder->dispatchThreadgroups({64, 1, 1}, {96, 1, 1});
  encoder->endEncoding();
  commands->commit();
  commands->waitUntilCompleted();
  return commands;
}

[[noreturn]] void exitWith(bool success) { std::_Exit(success ? 0 : 1); }

TEST(Faults, ReadingRowsPastALargeBufferIsNoFault) {
  SKIP_UNDER_CHECK("it reports the read.");
  if (isGpu()) GTEST_SKIP() << "A GPU promises only 4 KiB.";
  std::vector<int> data(1 << 20, 1);
  ASSERT_TRUE(run("kernel void k(device int* data) { data[0] += data[(1 << 20) + (1 << 18) - 1]; }",
                  "k", threads(1, 1), data));
  EXPECT_EQ(data[0], 1);
}

TEST(Faults, AWildPointerFailsItsCommandBuffer) {
  SKIP_UNDER_CHECK("it drops the faulting access.");
  if (isGpu()) {
    EXPECT_EXIT(exitWith(dispatch("wild", 64)->error() != nullptr && !deviceWorks()),
                testing::ExitedWithCode(0), "kernel wild.*the device is lost");
    return;
  }
  for (const uint64_t address : {uint64_t{0}, uint64_t{0xdea0}, uint64_t{0xdeadbeef} << 32}) {
    MTL::CommandBuffer* commands = dispatch("wild", address);
    EXPECT_EQ(commands->status(), MTL::CommandBufferStatusError);
    EXPECT_EQ(commands->error()->code(), MTL::CommandBufferErrorPageFault);
    EXPECT_THAT(text(commands->error()), HasSubstr("kernel wild accessed"));
    EXPECT_TRUE(deviceWorks());
  }
  EXPECT_THAT(text(dispatch("wild", 0xdea0)->error()), HasSubstr("address 0xdea0"));
}

TEST(Faults, ARunawayStoreSparesTheHostsHeap) {
  SKIP_UNDER_CHECK("it drops the faulting access.");
  if (isGpu()) GTEST_SKIP() << "A GPU cannot reach the heap.";
  EXPECT_EXIT(
      {
        const std::vector<std::string> strings(1000, std::string(100, 'x'));
        const bool failed = dispatch("runaway")->error() != nullptr;
        exitWith(failed && deviceWorks() &&
                 std::ranges::count(strings, std::string(100, 'x')) == 1000);
      },
      testing::ExitedWithCode(0), "kernel runaway accessed address");
}

TEST(Faults, ATrapEndsItsThreadAndFailsItsCommandBuffer) {
  expectFindings({"fault"});
  MTL::Buffer* out = makeBuffer(std::vector<int>(8));
  EXPECT_THAT(run(kSource, "trapping", groups(1, 8), out).message(),
              HasSubstr("kernel trapping trapped"));
  EXPECT_THAT(read<int>(out), ElementsAre(7, 7, 7, 7, 7, 0, 7, 7));
  EXPECT_TRUE(run(kSource, "trapping", groups(1, 5), out));
}

TEST(Faults, TheTimeLimitStopsAKernelThatNeverEnds) {
  if (isGpu()) GTEST_SKIP() << "The time limit is the CPU's.";
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer holds a timer's signal back until the kernel has ended.";
#endif
  expectFindings({"fault"});
  setenv("INGOT_CPU_TIME_LIMIT_MS", "300", 1);
  EXPECT_EXIT(exitWith(dispatch("endless")->error()->code() == MTL::CommandBufferErrorTimeout &&
                       deviceWorks()),
              testing::ExitedWithCode(0), "kernel endless was stopped after 300 ms");
  unsetenv("INGOT_CPU_TIME_LIMIT_MS");
}

struct sigaction earlierAction;
void* hostPage = nullptr;

// Like a garbage collector's: it mends its own page, and passes on every other fault.
void hostHandler(int signal, siginfo_t* info, void* context) {
  if (info->si_addr == hostPage) {
    mprotect(hostPage, 1, PROT_READ | PROT_WRITE);
  } else {
    earlierAction.sa_sigaction(signal, info, context);
  }
}

void faultAroundAHostHandler() {
  std::signal(SIGSEGV, SIG_DFL);  // A sanitizer's handler would end the process in its own way.
  hostPage = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  deviceWorks();
  struct sigaction action{};
  action.sa_sigaction = hostHandler;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &earlierAction);
  dispatch("wild", 64);
  *static_cast<volatile int*>(hostPage) = 1;
  std::fputs("the host's handler ran\n", stderr);
  *reinterpret_cast<volatile int*>(uintptr_t{64}) = 1;
}

TEST(Faults, TheHostsOwnHandlersAndCrashesAreItsOwn) {
  SKIP_UNDER_CHECK("it drops the faulting access.");
  if (isGpu()) GTEST_SKIP() << "A GPU raises no signals.";
  EXPECT_EXIT(faultAroundAHostHandler(), testing::KilledBySignal(SIGSEGV),
              "kernel wild accessed.*the host's handler ran");
}

TEST(Faults, CallsThatMultiplyAreRefused) {
  std::string source = "void f0(volatile device int* p) { ++*p; }\n";
  for (int i = 1; i < 40; ++i) {
    const std::string call = "f" + std::to_string(i - 1) + "(p);";
    source.append("void f" + std::to_string(i) + "(volatile device int* p) {")
        .append(call)
        .append(call)
        .append("}\n");
  }
  EXPECT_THAT(run(source + "kernel void k(device int* p) { f39(p); }", "k", groups(1, 1)).message(),
              HasSubstr("with its calls inlined, kernel 'k' has more than the limit"));
}

}  // namespace
}  // namespace ingot::test
