// One token of a language model of a billion parameters, in the shape that frameworks for Metal
// give it: hundreds of short dispatches, in a command buffer for each layer, over weights that the
// host filled. The peer is a copy, which shows what the memory bus can do.
#include <algorithm>

#include "bench/measure.hpp"
#include "bench/reports/reports.hpp"
#include "bench/runtimes/cuda.hpp"
#include "bench/runtimes/metal.hpp"

namespace ingot::bench {

namespace {

constexpr int kLayers = 16;
constexpr int kHidden = 2048;
constexpr int kWide = 8192;
constexpr int kNarrow = 512;
constexpr int kVocabulary = 128'256;
constexpr int kSmallDispatchesPerStage = 3;
constexpr uint16_t kHalfOne = 0x3c00;

struct Matrix {
  MTL::Buffer* weights;
  int rows;
  int columns;
};

// Products that do not depend on one another.
using Stage = std::vector<Matrix>;

class Model {
 public:
  Model(MetalKernel project, MetalKernel advance)
      : project_(std::move(project)), advance_(std::move(advance)) {}

  Status load() {
    for (int layer = 0; layer < kLayers; ++layer) {
      layers_.push_back(
          {{matrix(kHidden, kHidden), matrix(kNarrow, kHidden), matrix(kNarrow, kHidden)},
           {matrix(kHidden, kHidden)},
           {matrix(kWide, kHidden), matrix(kWide, kHidden)},
           {matrix(kHidden, kWide)}});
    }
    layers_.push_back({{matrix(kVocabulary, kHidden)}});
    x_ = filled(kWide, kHalfOne);
    for (MTL::Buffer*& buffer : outputs_) buffer = unmapped(kVocabulary);
    state_ = unmapped(kWide);
    return hasAllMemory_ ? Status() : fail(ErrorKind::NotFound, "the GPU has too little memory");
  }

  size_t weightBytes() const { return weightBytes_; }

  Status decode() {
    const auto pool = makePool();
    MTL::CommandBuffer* commands = nullptr;
    for (const std::vector<Stage>& layer : layers_) {
      if (commands != nullptr) commands->commit();
      commands = project_.queue()->commandBuffer();
      auto* encoder = commands->computeCommandEncoder(MTL::DispatchTypeConcurrent);
      for (const Stage& stage : layer) encode(encoder, stage);
      encoder->endEncoding();
    }
    return finish(commands);
  }

  // Each logit is a sum of kHidden products of ones.
  bool isRight() const {
    constexpr uint16_t kHalfOfHidden = 0x6800;
    const std::span logits(static_cast<const uint16_t*>(outputs_[0]->contents()), kVocabulary);
    return std::ranges::count(logits, kHalfOfHidden) == kVocabulary;
  }

 private:
  MTL::Buffer* unmapped(size_t halves) {
    MTL::Buffer* buffer = project_.device()->newBuffer(2 * halves, MTL::ResourceStorageModeShared);
    hasAllMemory_ = hasAllMemory_ && buffer != nullptr;
    return buffer->autorelease();
  }

  MTL::Buffer* filled(size_t halves, uint16_t value) {
    MTL::Buffer* buffer = unmapped(halves);
    if (buffer != nullptr) std::fill_n(static_cast<uint16_t*>(buffer->contents()), halves, value);
    return buffer;
  }

  Matrix matrix(int rows, int columns) {
    const size_t halves = static_cast<size_t>(rows) * columns;
    weightBytes_ += 2 * halves;
    return {filled(halves, kHalfOne), rows, columns};
  }

  void encode(MTL::ComputeCommandEncoder* encoder, const Stage& stage) const {
    encoder->setComputePipelineState(advance_.pipeline());
    encoder->setBuffer(x_, 0, 0);
    encoder->setBuffer(state_, 0, 1);
    for (int i = 0; i < kSmallDispatchesPerStage; ++i) {
      encoder->memoryBarrier(MTL::BarrierScopeBuffers);
      encoder->dispatchThreads({kHidden, 1, 1}, {256, 1, 1});
    }
    encoder->memoryBarrier(MTL::BarrierScopeBuffers);
    encoder->setComputePipelineState(project_.pipeline());
    encoder->setBuffer(x_, 0, 1);
    for (size_t i = 0; i < stage.size(); ++i) {
      encoder->setBuffer(stage[i].weights, 0, 0);
      encoder->setBuffer(outputs_[i], 0, 2);
      encoder->setBytes(&stage[i].columns, sizeof(int), 3);
      encoder->dispatchThreadgroups(MTL::Size(stage[i].rows / 16, 1, 1), {128, 1, 1});
    }
  }

  MetalKernel project_;
  MetalKernel advance_;
  std::vector<std::vector<Stage>> layers_;
  MTL::Buffer* x_ = nullptr;
  MTL::Buffer* state_ = nullptr;
  std::array<MTL::Buffer*, 3> outputs_{};
  size_t weightBytes_ = 0;
  bool hasAllMemory_ = true;
};

}  // namespace

Status reportDecoding() {
  const auto pool = makePool();
  INGOT_LET(project, MetalKernel::compile(DeviceKind::Gpu, "project"));
  INGOT_LET(advance, MetalKernel::compile(DeviceKind::Gpu, "advance"));
  Model model(std::move(project), std::move(advance));
  INGOT_TRY(model.load());
  INGOT_TRY(model.decode());

  INGOT_LET(gpu, BareGpu::open());
  const size_t half = model.weightBytes() / 2;
  INGOT_LET(block, gpu->allocate(2 * half));
  const uint64_t from = block.address();
  const Trial copy = [&] {
    return gpu->time([&] {
      return check(cuda::driver().cuMemcpyDtoDAsync(from + half, from, half, gpu->stream()));
    });
  };
  INGOT_LET(seconds, medians({timed([&] { return model.decode(); }), copy}));
  if (!model.isRight()) return fail(ErrorKind::Internal, "the model's logits are wrong");
  fmt::print(
      "\nA token of {:.2f} GB of weights takes {:.2f} ms, {:.2f} times a copy that moves as much\n",
      static_cast<double>(model.weightBytes()) / 1e9, seconds[0] * 1e3, seconds[0] / seconds[1]);
  return {};
}

}  // namespace ingot::bench
