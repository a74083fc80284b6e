#include <future>

#include "pipelines/support.hpp"

namespace ingot::test::pipelines {
namespace {

constexpr const char* kSource = R"(
constant int factor [[function_constant(0)]];
constant int shift [[function_constant(1)]];
kernel void affine(device int* v, uint i [[thread_position_in_grid]]) { v[i] = v[i] * factor + shift; }
kernel void increment(device int* v, uint i [[thread_position_in_grid]]) { ++v[i]; }
kernel void byLane(device int* v, visible_function_table<int(int)> table [[buffer(1)]],
                   uint i [[thread_position_in_grid]]) {
  v[i] = table[i % table.size()](v[i]);
}
int offset();
[[visible]] int helper(int);
[[visible]] int scale(int x) { return factor * x; }
[[visible]] int viaHelper(int x) { return helper(x) + 1; }
[[visible]] int negate(int x) { return -x; }
[[visible]] int factorial(int n) { return n == 0 ? offset() : n * factorial(n - 1); }
)";

MTL::Library* library() {
  static MTL::Library* const library = makeLibrary(kSource)->retain();
  return library;
}

MTL4::Compiler* newCompiler(const MTL4::PipelineDataSetSerializer* serializer = nullptr) {
  auto* descriptor = make<MTL4::CompilerDescriptor>();
  descriptor->setLabel(MTLSTR("compiler"));
  descriptor->setPipelineDataSetSerializer(serializer);
  return device()->newCompiler(descriptor, nullptr)->autorelease();
}

MTL4::LibraryFunctionDescriptor* named(const char* name, const MTL::Library* from = library()) {
  auto* descriptor = make<MTL4::LibraryFunctionDescriptor>();
  descriptor->setLibrary(from);
  descriptor->setName(string(name));
  return descriptor;
}

MTL4::SpecializedFunctionDescriptor* specialized(const MTL4::FunctionDescriptor* function,
                                                 size_t index, int value) {
  auto* values = make<MTL::FunctionConstantValues>();
  values->setConstantValue(&value, MTL::DataTypeInt, index);
  auto* descriptor = make<MTL4::SpecializedFunctionDescriptor>();
  descriptor->setFunctionDescriptor(function);
  descriptor->setConstantValues(values);
  return descriptor;
}

MTL4::BinaryFunctionDescriptor* binary(const char* function, const char* name) {
  auto* descriptor = make<MTL4::BinaryFunctionDescriptor>();
  descriptor->setFunctionDescriptor(named(function));
  descriptor->setName(string(name));
  return descriptor;
}

MTL4::ComputePipelineDescriptor* pipelineOf(const MTL4::FunctionDescriptor* kernel) {
  auto* descriptor = make<MTL4::ComputePipelineDescriptor>();
  descriptor->setComputeFunctionDescriptor(kernel);
  return descriptor;
}

MTL::ComputePipelineState* compile(
    const MTL4::ComputePipelineDescriptor* descriptor,
    const MTL4::PipelineStageDynamicLinkingDescriptor* linking = nullptr) {
  NS::Error* error = nullptr;
  auto* state = newCompiler()->newComputePipelineState(descriptor, linking, nullptr, &error);
  EXPECT_NE(state, nullptr) << text(error);
  return state->autorelease();
}

MTL4::LibraryDescriptor* dynamicSource(const char* source) {
  auto* options = make<MTL::CompileOptions>();
  options->setLibraryType(MTL::LibraryTypeDynamic);
  options->setInstallName(MTLSTR("liboffset"));
  auto* descriptor = make<MTL4::LibraryDescriptor>();
  descriptor->setSource(string(source));
  descriptor->setOptions(options);
  descriptor->setName(MTLSTR("offset.metal"));
  return descriptor;
}

TEST(Metal4Compiler, MakesAPipelineAsItsDescriptorSays) {
  expectFindings({"api-misuse"});
  MTL4::ComputePipelineDescriptor* descriptor =
      pipelineOf(specialized(specialized(named("affine"), 0, 3), 1, 100));
  auto* options = make<MTL4::PipelineOptions>();
  options->setShaderReflection(MTL4::ShaderReflectionBindingInfo);
  descriptor->setOptions(options);
  descriptor->setLabel(MTLSTR("affine"));
  descriptor->setMaxTotalThreadsPerThreadgroup(128);
  descriptor->setRequiredThreadsPerThreadgroup({64, 1, 1});
  descriptor->setSupportIndirectCommandBuffers(MTL4::IndirectCommandBufferSupportStateEnabled);
  const MTL::ComputePipelineState* state = compile(descriptor);
  EXPECT_THAT(applied(state, {1, 2}), ElementsAre(103, 106));
  EXPECT_EQ(text(state->label()), "affine");
  EXPECT_EQ(state->maxTotalThreadsPerThreadgroup(), 128U);
  EXPECT_EQ(state->requiredThreadsPerThreadgroup().width, 64U);
  EXPECT_TRUE(state->supportIndirectCommandBuffers());
  EXPECT_EQ(state->reflection()->bindings()->count(), 1U);

  descriptor->reset();
  NS::Error* error = nullptr;
  EXPECT_EQ(newCompiler()->newComputePipelineState(descriptor, nullptr, &error), nullptr);
  EXPECT_THAT(text(error), HasSubstr("computeFunctionDescriptor is nil"));

  descriptor->setComputeFunctionDescriptor(named("increment"));
  descriptor->setThreadGroupSizeIsMultipleOfThreadExecutionWidth(true);
  state = compile(descriptor);
  EXPECT_EQ(state->reflection(), nullptr);
  const auto ragged = compute([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setComputePipelineState(state);
    encoder->setBuffer(makeBuffer(std::vector<int>(48)), 0, 0);
    encoder->dispatchThreadgroups({1, 1, 1}, {48, 1, 1});
  });
  EXPECT_THAT(ragged.message(), HasSubstr("a multiple of 32"));
}

TEST(Metal4Compiler, LinksStatically) {
  MTL4::SpecializedFunctionDescriptor* helper = specialized(named("scale"), 0, 10);
  helper->setSpecializedName(MTLSTR("helper"));
  auto* linking = make<MTL4::StaticLinkingDescriptor>();
  linking->setFunctionDescriptors(array({named("viaHelper"), named("negate")}));
  linking->setPrivateFunctionDescriptors(array({helper}));
  MTL4::ComputePipelineDescriptor* descriptor = pipelineOf(named("byLane"));
  descriptor->setStaticLinkingDescriptor(linking);
  MTL::ComputePipelineState* state = compile(descriptor);
  EXPECT_THAT(applied(state, {4, 5}, tableOf(state, {"viaHelper", "negate"})), ElementsAre(41, -5));
  EXPECT_EQ(state->functionHandle(MTLSTR("helper")), nullptr);
}

TEST(Metal4Compiler, LinksBinaryFunctionsAndDynamicLibraries) {
  MTL4::Compiler* compiler = newCompiler();
  const auto* source =
      compiler->newLibrary(dynamicSource("int offset() { return 2; }"), nullptr)->autorelease();
  const auto* product =
      compiler->newBinaryFunction(binary("factorial", "product"), nullptr, nullptr)->autorelease();
  EXPECT_EQ(text(product->name()), "product");
  EXPECT_EQ(product->functionType(), MTL::FunctionTypeVisible);
  EXPECT_EQ(device()->functionHandle(product), nullptr);

  auto* linking = make<MTL4::PipelineStageDynamicLinkingDescriptor>();
  linking->setBinaryLinkedFunctions(array({product}));
  linking->setPreloadedLibraries(
      array({compiler->newDynamicLibrary(source, nullptr)->autorelease()}));
  linking->setMaxCallStackDepth(6);
  MTL4::ComputePipelineDescriptor* descriptor = pipelineOf(named("byLane"));
  descriptor->setSupportBinaryLinking(true);

  MTL4::BinaryFunctionDescriptor* independent = binary("negate", "minus");
  independent->setOptions(MTL4::BinaryFunctionOptionPipelineIndependent);
  const auto* minus = compiler->newBinaryFunction(independent, nullptr, nullptr)->autorelease();
  auto* state = compile(descriptor, linking)
                    ->newComputePipelineStateWithBinaryFunctions(array({minus}), nullptr)
                    ->autorelease();
  MTL::VisibleFunctionTable* table = tableOf(state, {nullptr, nullptr});
  table->setFunction(state->functionHandle(product), 0);
  table->setFunction(device()->functionHandle(minus), 1);
  EXPECT_THAT(applied(state, {5, 5}, table), ElementsAre(240, -5));

  NS::Error* error = nullptr;
  EXPECT_EQ(compiler->newBinaryFunction(binary("increment", "f"), nullptr, &error), nullptr);
  EXPECT_THAT(text(error), HasSubstr("is a kernel"));
}

TEST(Metal4Compiler, ATaskWorksOnACopyAndFinishesAfterItsHandler) {
  MTL4::Compiler* compiler = newCompiler();
  EXPECT_EQ(text(compiler->label()), "compiler");
  EXPECT_EQ(compiler->device(), device());
  MTL4::ComputePipelineDescriptor* descriptor = pipelineOf(named("increment"));
  std::promise<void> entered;
  std::promise<void> released;
  MTL::ComputePipelineState* state = nullptr;
  MTL4::CompilerTask* task =
      compiler->newComputePipelineState(descriptor, nullptr, [&](auto* made, NS::Error*) {
        entered.set_value();
        released.get_future().wait();
        state = made->retain();
      });
  descriptor->reset();
  entered.get_future().wait();
  EXPECT_EQ(task->status(), MTL4::CompilerTaskStatusCompiling);
  released.set_value();
  task->autorelease()->waitUntilCompleted();
  EXPECT_EQ(task->status(), MTL4::CompilerTaskStatusFinished);
  EXPECT_EQ(task->compiler(), compiler);
  EXPECT_THAT(applied(state->autorelease(), {1}), ElementsAre(2));
}

TEST(Metal4Compiler, EachKindOfTaskReportsToItsHandler) {
  MTL4::Compiler* compiler = newCompiler();
  const auto finish = [](MTL4::CompilerTask* task) { task->autorelease()->waitUntilCompleted(); };
  std::string seen;
  finish(compiler->newLibrary(dynamicSource("int offset() { return missing; }"),
                              [&](MTL::Library*, NS::Error* error) { seen = text(error); }));
  EXPECT_THAT(seen, HasSubstr("offset.metal:1:23: error"));

  const Folder folder;
  NS::URL* url = folder.url("offset");
  const auto* source =
      compiler->newLibrary(dynamicSource("int offset() { return 2; }"), nullptr)->autorelease();
  finish(compiler->newDynamicLibrary(
      source, [&](MTL::DynamicLibrary* made, NS::Error*) { made->serializeToURL(url, nullptr); }));
  finish(compiler->newDynamicLibrary(
      url, [&](MTL::DynamicLibrary* made, NS::Error*) { seen = text(made->installName()); }));
  EXPECT_EQ(seen, "liboffset");
  finish(compiler->newBinaryFunction(
      binary("negate", "minus"), nullptr,
      [&](MTL4::BinaryFunction* made, NS::Error*) { seen = text(made->name()); }));
  EXPECT_EQ(seen, "minus");
}

TEST(Metal4Compiler, AnArchiveHoldsWhatTheSerializerCaptured) {
  auto* configuration = make<MTL4::PipelineDataSetSerializerDescriptor>();
  configuration->setConfiguration(MTL4::PipelineDataSetSerializerConfigurationCaptureBinaries);
  auto* serializer = device()->newPipelineDataSetSerializer(configuration)->autorelease();
  MTL4::Compiler* compiler = newCompiler(serializer);
  EXPECT_EQ(compiler->pipelineDataSetSerializer(), serializer);
  compiler->newComputePipelineState(pipelineOf(named("increment")), nullptr, nullptr)->release();
  compiler->newBinaryFunction(binary("negate", "minus"), nullptr, nullptr)->release();

  const Folder folder;
  const auto flushed = [&] {
    EXPECT_TRUE(serializer->serializeAsArchiveAndFlushToURL(folder.url("archive"), nullptr));
    return device()->newArchive(folder.url("archive"), nullptr)->autorelease();
  };
  MTL4::Archive* archive = flushed();
  NS::Error* error = nullptr;
  EXPECT_THAT(
      applied(
          archive->newComputePipelineState(pipelineOf(named("increment")), &error)->autorelease(),
          {1}),
      ElementsAre(2));
  EXPECT_NE(archive->newBinaryFunction(binary("negate", "minus"), &error)->autorelease(), nullptr);
  EXPECT_EQ(archive->newBinaryFunction(binary("viaHelper", "minus"), &error), nullptr);
  EXPECT_EQ(flushed()->newComputePipelineState(pipelineOf(named("increment")), &error), nullptr);
  EXPECT_THAT(text(error), HasSubstr("no binary archive holds kernel increment"));

  auto* options = make<MTL4::CompilerTaskOptions>();
  options->setLookupArchives(array({archive}));
  const auto* missed = pipelineOf(specialized(specialized(named("affine"), 0, 2), 1, 1));
  EXPECT_THAT(
      applied(compiler->newComputePipelineState(missed, options, &error)->autorelease(), {5}),
      ElementsAre(11));

  configuration->setConfiguration(MTL4::PipelineDataSetSerializerConfigurationCaptureDescriptors);
  EXPECT_FALSE(device()
                   ->newPipelineDataSetSerializer(configuration)
                   ->autorelease()
                   ->serializeAsArchiveAndFlushToURL(folder.url("archive"), &error));
  EXPECT_THAT(text(error), HasSubstr("CaptureBinaries"));
}

}  // namespace
}  // namespace ingot::test::pipelines
