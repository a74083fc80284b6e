// What the tests of commands share. Every object made here is autoreleased.
#pragma once

#include <map>

#include "harness.hpp"

namespace ingot::test::commands {

// Far longer than any test needs, so that a lost signal fails the test rather than hangs it.
inline constexpr uint64_t kPatienceMs = 60'000;

inline constexpr const char* kKernels = R"(
// Appends a digit, so that the result spells the order of execution.
kernel void append(device uint* out, constant uint& digit) { *out = *out * 10 + digit; }

kernel void shape(device uint* out, uint3 threads [[threads_per_grid]],
                  uint3 groups [[threadgroups_per_grid]], uint3 at [[thread_position_in_grid]]) {
  if (any(at != 0)) return;
  out[0] = threads.x, out[1] = threads.y, out[2] = threads.z, out[3] = groups.x;
}

kernel void add(device uint* values, constant uint& amount, uint i [[thread_position_in_grid]]) {
  values[i] += amount;
}

kernel void reverse(device uint* values, threadgroup uint* stage [[threadgroup(0)]],
                    uint i [[thread_position_in_threadgroup]], uint n [[threads_per_threadgroup]]) {
  stage[i] = values[i];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  values[i] = stage[n - 1 - i];
}

struct Pointer { device uint* values; };
kernel void twice(constant Pointer& to, uint i [[thread_position_in_grid]]) { to.values[i] *= 2; }
)";

inline MTL::ComputePipelineState* indirectPipeline(
    std::string_view kernel, std::string_view source = kKernels,
    const std::function<void(MTL::ComputePipelineDescriptor*)>& adjust = nullptr) {
  auto* descriptor = MTL::ComputePipelineDescriptor::alloc()->init()->autorelease();
  descriptor->setComputeFunction(makeFunction(source, kernel));
  descriptor->setSupportIndirectCommandBuffers(true);
  if (adjust) adjust(descriptor);
  NS::Error* error = nullptr;
  auto* pipeline = device()->newComputePipelineState(descriptor, 0, nullptr, &error);
  EXPECT_NE(pipeline, nullptr) << text(error);
  return pipeline->autorelease();
}

// One of kKernels, compiled once.
inline MTL::ComputePipelineState* kernel(const std::string& name) {
  static std::map<std::string, NS::SharedPtr<MTL::ComputePipelineState>> pipelines;
  auto& pipeline = pipelines[name];
  if (!pipeline) pipeline = NS::RetainPtr(indirectPipeline(name));
  return pipeline.get();
}

inline MTL::Buffer* words(const std::vector<uint32_t>& values) { return makeBuffer(values); }
inline std::vector<uint32_t> wordsOf(MTL::Buffer* buffer) { return read<uint32_t>(buffer); }

inline void encodeAppend(MTL::CommandBuffer* commands, MTL::Buffer* out, uint32_t digit) {
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(kernel("append"));
  encoder->setBuffer(out, 0, 0);
  encoder->setBytes(&digit, sizeof digit, 1);
  encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
  encoder->endEncoding();
}

inline MTL::IndirectCommandBuffer* makeCommands(
    size_t count,
    const std::function<void(MTL::IndirectCommandBufferDescriptor*)>& adjust = nullptr,
    MTL::ResourceOptions options = MTL::ResourceStorageModeShared) {
  auto* descriptor = MTL::IndirectCommandBufferDescriptor::alloc()->init()->autorelease();
  descriptor->setCommandTypes(MTL::IndirectCommandTypeConcurrentDispatch |
                              MTL::IndirectCommandTypeConcurrentDispatchThreads);
  descriptor->setMaxKernelBufferBindCount(2);
  if (adjust) adjust(descriptor);
  return device()->newIndirectCommandBuffer(descriptor, count, options)->autorelease();
}

// Command i appends the digit i + 1 to `out`, after the commands before it.
inline MTL::IndirectCommandBuffer* appendingCommands(size_t count, MTL::Buffer* out) {
  MTL::IndirectCommandBuffer* commands = makeCommands(count);
  MTL::Buffer* digits = words({1, 2, 3, 4, 5, 6, 7, 8, 9});
  for (size_t i = 0; i < count; ++i) {
    MTL::IndirectComputeCommand* command = commands->indirectComputeCommand(i);
    command->setComputePipelineState(kernel("append"));
    command->setKernelBuffer(out, 0, 0);
    command->setKernelBuffer(digits, 4 * i, 1);
    command->setBarrier();
    command->concurrentDispatchThreadgroups({1, 1, 1}, {1, 1, 1});
  }
  return commands;
}

// What the call prints on stderr.
inline std::string complaintOf(const std::function<void()>& call) {
  testing::internal::CaptureStderr();
  call();
  return testing::internal::GetCapturedStderr();
}

}  // namespace ingot::test::commands
