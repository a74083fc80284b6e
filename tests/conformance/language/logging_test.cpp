#include <tuple>

#include "harness.hpp"

namespace ingot::test {
namespace {

using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Logging : public testing::Test {
 protected:
  MTL::LogState* makeState(MTL::LogLevel level = MTL::LogLevelDebug) {
    auto* descriptor = MTL::LogStateDescriptor::alloc()->init()->autorelease();
    descriptor->setLevel(level);
    MTL::LogState* state = device()->newLogState(descriptor, nullptr)->autorelease();
    state->addLogHandler(
        [this](NS::String* subsystem, NS::String* category, MTL::LogLevel at, NS::String* message) {
          messages.push_back(text(message));
          origins.emplace_back(text(subsystem), text(category), at);
        });
    return state;
  }

  static MTL::CommandBuffer* commandsFor(MTL::LogState* state) {
    auto* descriptor = MTL::CommandBufferDescriptor::alloc()->init()->autorelease();
    descriptor->setLogState(state);
    return queue()->commandBuffer(descriptor);
  }

  static MTL::ComputePipelineState* pipelineFor(const std::string& body, bool isEnabled = true) {
    auto* options = MTL::CompileOptions::alloc()->init()->autorelease();
    options->setEnableLogging(isEnabled);
    MTL::Library* library = makeLibrary(R"(constant os_log own("app", "solver");
      kernel void k(uint i [[thread_position_in_grid]]) {)" +
                                            body + "}",
                                        options);
    NS::Error* error = nullptr;
    return device()
        ->newComputePipelineState(library->newFunction(string("k"))->autorelease(), &error)
        ->autorelease();
  }

  static void log(MTL::CommandBuffer* commands, const std::string& body, size_t count = 1,
                  bool isEnabled = true) {
    MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
    encoder->setComputePipelineState(pipelineFor(body, isEnabled));
    encoder->dispatchThreads({count, 1, 1}, {32, 1, 1});
    encoder->endEncoding();
    ASSERT_TRUE(finish(commands));
  }

  std::vector<std::string> messages;
  std::vector<std::tuple<std::string, std::string, MTL::LogLevel>> origins;
};

TEST_F(Logging, FormatsAsPrintfDoesWithVectors) {
  log(commandsFor(makeState()), R"(
    own.log("%d %+05i %u %#x %ld %hhd %c 100%%", -3, 42, -1, 255, -5000000000l, 200, 'z');
    own.log("%f %.2e %g|%-6.1f|", 1.5f, 1234.5f, 0.25h, 2.0bf);
    own.log("%v3hlf é %2v2hd %v4hhx", float3(1, 2, 3), short2(-1, 7), uchar4(10, 11, 12, 13));
    own.log("%s %n %d %d", 1, 2, 3);)");
  EXPECT_THAT(messages, ElementsAre("-3 +0042 4294967295 0xff -5000000000 -56 z 100%",
                                    "1.500000 1.23e+03 0.25|2.0   |",
                                    "1.000000,2.000000,3.000000 é -1, 7 a,b,c,d", "%s %n 3 %d"));
}

TEST_F(Logging, EachThreadsMessageHasItsLoggerAndLevel) {
  log(commandsFor(makeState(MTL::LogLevelNotice)), R"(
    own.log_debug("no");
    own.log_info("no");
    if (i == 3) os_log_default.log("thread %u", i);
    if (i >= 38) (i == 39 ? own : os_log("x", "y")).log_error("thread %u", i);
    if (i == 0) own.log_fault("thread %u", i);)",
      40);
  EXPECT_THAT(messages, UnorderedElementsAre("thread 3", "thread 38", "thread 39", "thread 0"));
  EXPECT_THAT(origins, UnorderedElementsAre(std::tuple("", "", MTL::LogLevelNotice),
                                            std::tuple("x", "y", MTL::LogLevelError),
                                            std::tuple("app", "solver", MTL::LogLevelError),
                                            std::tuple("app", "solver", MTL::LogLevelFault)));
}

TEST_F(Logging, ATypeChoosesTheLevel) {
  log(commandsFor(makeState(MTL::LogLevelInfo)), R"(
    const log_type types[] = {log_type_debug, log_type_info, log_type_default, log_type_error, log_type_fault};
    own.log_with_type(types[i], "type %u", i);)",
      5);
  EXPECT_THAT(messages, UnorderedElementsAre("type 1", "type 2", "type 3", "type 4"));
  EXPECT_THAT(origins, UnorderedElementsAre(std::tuple("app", "solver", MTL::LogLevelInfo),
                                            std::tuple("app", "solver", MTL::LogLevelNotice),
                                            std::tuple("app", "solver", MTL::LogLevelError),
                                            std::tuple("app", "solver", MTL::LogLevelFault)));
}

TEST_F(Logging, NeedsTheOptionAndAState) {
  log(commandsFor(makeState()), R"(own.log("no");)", 1, /*isEnabled=*/false);
  log(commandsFor(nullptr), R"(own.log("no");)");
  EXPECT_THAT(messages, IsEmpty());
}

TEST_F(Logging, ACommandBuffersStateReplacesItsQueues) {
  auto* descriptor = MTL::CommandQueueDescriptor::alloc()->init()->autorelease();
  descriptor->setLogState(makeState());
  MTL::CommandQueue* logging = device()->newCommandQueue(descriptor)->autorelease();
  log(logging->commandBuffer(), R"(own.log("queue");)");
  auto* strict = MTL::CommandBufferDescriptor::alloc()->init()->autorelease();
  strict->setLogState(makeState(MTL::LogLevelFault));
  log(logging->commandBuffer(strict), R"(own.log("no"); own.log_fault("own");)");
  EXPECT_THAT(messages, ElementsAre("queue", "own"));
}

TEST_F(Logging, Metal4TakesItsStateAsAnOption) {
  auto* options = MTL4::CommandBufferOptions::alloc()->init()->autorelease();
  options->setLogState(makeState());
  MTL4::CommandBuffer* commands = device()->newCommandBuffer()->autorelease();
  commands->beginCommandBuffer(device()->newCommandAllocator()->autorelease(), options);
  MTL4::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(pipelineFor(R"(own.log("four");)"));
  encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
  encoder->endEncoding();
  commands->endCommandBuffer();
  MTL4::CommandQueue* queue4 = device()->newMTL4CommandQueue()->autorelease();
  MTL::SharedEvent* done = device()->newSharedEvent()->autorelease();
  queue4->commit(&commands, 1);
  queue4->signalEvent(done, 1);
  ASSERT_TRUE(done->waitUntilSignaledValue(1, 60'000));
  EXPECT_THAT(messages, ElementsAre("four"));
}

TEST_F(Logging, AFullBufferDropsWholeMessagesAndSaysSo) {
  testing::internal::CaptureStderr();
  log(commandsFor(makeState()), R"(own.log("%d", 7);)", 100'000);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("messages were dropped"));
  EXPECT_THAT(messages, testing::AllOf(testing::SizeIs(testing::Gt(100)), testing::Each("7")));
}

TEST_F(Logging, TheEnvironmentCanAskForStderr) {
  setenv("MTL_LOG_LEVEL", "MTLLogLevelInfo", 1);
  EXPECT_EXIT(
      (log(commandsFor(nullptr), R"(own.log_debug("no"); own.log_info("%d!", 5);)"), std::_Exit(0)),
      testing::ExitedWithCode(0), "^5!\n$");
  unsetenv("MTL_LOG_LEVEL");
}

TEST_F(Logging, ABadSizeIsAnError) {
  auto* descriptor = MTL::LogStateDescriptor::alloc()->init()->autorelease();
  descriptor->setBufferSize(100);
  NS::Error* error = nullptr;
  EXPECT_EQ(device()->newLogState(descriptor, &error), nullptr);
  EXPECT_EQ(error->code(), MTL::LogStateErrorInvalidSize);
  EXPECT_EQ(error->domain(), MTL::LogStateErrorDomain);
  EXPECT_THAT(text(error), HasSubstr("bufferSize is 100"));
}

}  // namespace
}  // namespace ingot::test
