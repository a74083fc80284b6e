// Runs kernels through the public API, on the device that INGOT_DEVICE names.
//
//   std::vector<float> values{1, 2, 3};
//   ASSERT_TRUE(run(R"(kernel void k(device float* v, constant float& by,
//                                    uint i [[thread_position_in_grid]]) { v[i] *= by; })",
//                   "k", threads(3, 32), values, 2.0f));
//   EXPECT_THAT(values, ElementsAre(2, 4, 6));
//
// Every source is compiled after <metal_stdlib> and `using namespace metal`, and keeps its own line
// numbers. The harness supplies main(), which gives each test an autorelease pool.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <Metal/Metal.hpp>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ingot::test {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;

inline constexpr bool kHasSanitizer = INGOT_HAS_SANITIZER;

MTL::Device* device();
MTL::CommandQueue* queue();

NS::String* string(std::string_view text);  // Autoreleased.
std::string text(const NS::String* string);
std::string text(const NS::Error* error);

// Under `ingot check`, a test that commits faults on purpose keeps its findings to itself, and
// fails unless they are of just these kinds.
void expectFindings(std::set<std::string> kinds);

// For a test whose outcome the checks would change.
#define SKIP_UNDER_CHECK(reason)                  \
  if (std::getenv("INGOT_CHECK_FILE") != nullptr) \
  GTEST_SKIP() << "Not under `ingot "             \
                  "check`: " reason

// `n`, `{x, y}` or `{x, y, z}`.
struct Extent {
  Extent(size_t x, size_t y = 1, size_t z = 1) : size(x, y, z) {}
  MTL::Size size;
};

struct Grid {
  MTL::Size count;
  MTL::Size groupSize;
  bool countsThreads;
};

inline Grid threads(Extent total, Extent groupSize) { return {total.size, groupSize.size, true}; }
inline Grid groups(Extent count, Extent groupSize) { return {count.size, groupSize.size, false}; }

// Sizes [[threadgroup(index)]].
struct GroupMemory {
  size_t index;
  size_t bytes;
};

// Defines [[function_constant(index)]].
struct Constant {
  template <class T>
  Constant(size_t index, MTL::DataType type, const T& value)
      : index(index), type(type), bytes(reinterpret_cast<const char*>(&value), sizeof value) {}
  Constant(size_t index, bool value) : Constant(index, MTL::DataTypeBool, value) {}
  Constant(size_t index, int16_t value) : Constant(index, MTL::DataTypeShort, value) {}
  Constant(size_t index, int32_t value) : Constant(index, MTL::DataTypeInt, value) {}
  Constant(size_t index, uint32_t value) : Constant(index, MTL::DataTypeUInt, value) {}
  Constant(size_t index, float value) : Constant(index, MTL::DataTypeFloat, value) {}

  size_t index;
  MTL::DataType type;
  std::string bytes;
};

// The arguments of one run. These take the buffer slots, in order from 0:
//   std::vector<T>&    a shared buffer, copied back afterwards unless the vector is const
//   MTL::Buffer*       bound as it is; nullptr leaves the slot unbound
//   any plain value    passed by setBytes
// These take no slot and may stand anywhere: GroupMemory, Constant, MTL::MathMode (Safe also
// selects the precise functions; the default is Metal's, Fast) and MTL::CompileOptions*.
class Arguments {
 public:
  template <class T>
  void add(std::vector<T>& values) {
    addVector(std::as_bytes(std::span(values)), values.data());
  }
  template <class T>
  void add(const std::vector<T>& values) {
    addVector(std::as_bytes(std::span(values)), nullptr);
  }
  template <class T>
    requires std::is_trivially_copyable_v<T> && (!std::is_pointer_v<T>)
  void add(const T& value) {
    addBytes(std::as_bytes(std::span(&value, 1)));
  }
  void add(MTL::Buffer* buffer);
  void add(std::nullptr_t) { add(static_cast<MTL::Buffer*>(nullptr)); }
  void add(GroupMemory memory) { groupMemory_.push_back(memory); }
  void add(const Constant& constant) { constants_.push_back(constant); }
  void add(MTL::MathMode mode);
  void add(MTL::CompileOptions* options) { options_ = options; }

  testing::AssertionResult run(std::string_view source, std::string_view kernel, const Grid& grid);

 private:
  struct Slot {
    NS::SharedPtr<MTL::Buffer> buffer;
    std::vector<std::byte> bytes;
    void* copyBackTo = nullptr;
  };

  void addVector(std::span<const std::byte> bytes, void* copyBackTo);
  void addBytes(std::span<const std::byte> bytes);

  std::vector<Slot> slots_;
  std::vector<GroupMemory> groupMemory_;
  std::vector<Constant> constants_;
  MTL::CompileOptions* options_ = nullptr;
};

// Compiles, dispatches and waits. A failure's message() is the error of the step that failed.
template <class... Values>
testing::AssertionResult run(std::string_view source, std::string_view kernel, const Grid& grid,
                             Values&&... values) {
  Arguments arguments;
  (arguments.add(values), ...);
  return arguments.run(source, kernel, grid);
}

// The diagnostics if the source or any kernel in it is refused; empty if all of it compiles.
std::string compileError(std::string_view source, const MTL::CompileOptions* options = nullptr);

// For tests that encode by hand. The results are autoreleased; a failure fails the test and is nil.
MTL::Library* makeLibrary(std::string_view source, const MTL::CompileOptions* options = nullptr);
MTL::Function* makeFunction(std::string_view source, std::string_view kernel);
MTL::ComputePipelineState* makePipeline(std::string_view source, std::string_view kernel);

template <class T>
MTL::Buffer* makeBuffer(const std::vector<T>& values,
                        MTL::ResourceOptions options = MTL::ResourceStorageModeShared) {
  return device()->newBuffer(values.data(), values.size() * sizeof(T), options)->autorelease();
}

template <class T>
std::vector<T> read(MTL::Buffer* buffer) {
  const auto* first = static_cast<const T*>(buffer->contents());
  const size_t count = buffer->length() / sizeof(T);
  return {first, first + count};
}

// Commits and waits. A failure's message() is the command buffer's error.
testing::AssertionResult finish(MTL::CommandBuffer* commands);

// Runs one command buffer with one serial compute encoder, which this ends.
testing::AssertionResult compute(const std::function<void(MTL::ComputeCommandEncoder*)>& encode);

}  // namespace ingot::test
