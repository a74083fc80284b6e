#pragma once

#include "../dispatch/dispatch.h"
#include "MTL4Counters.hpp"
#include "MTLArgument.hpp"
#include "MTLIOCompressor.hpp"
#include "MTLResource.hpp"
#include "MTLTypes.hpp"

struct dispatch_data_s;

namespace MTL4 {
class Archive;
class ArgumentTable;
class ArgumentTableDescriptor;
class BinaryFunction;
class CommandAllocator;
class CommandAllocatorDescriptor;
class CommandBuffer;
class CommandQueue;
class CommandQueueDescriptor;
class Compiler;
class CompilerDescriptor;
class PipelineDataSetSerializer;
class PipelineDataSetSerializerDescriptor;
}  // namespace MTL4

namespace MTL {

class AccelerationStructure;
class AccelerationStructureDescriptor;
class ArgumentEncoder;
class BinaryArchive;
class BinaryArchiveDescriptor;
class Buffer;
class CommandQueue;
class CommandQueueDescriptor;
class CompileOptions;
class ComputePipelineDescriptor;
class ComputePipelineReflection;
class ComputePipelineState;
class CounterSampleBuffer;
class CounterSampleBufferDescriptor;
class DepthStencilDescriptor;
class DepthStencilState;
class DynamicLibrary;
class Event;
class Fence;
class Function;
class FunctionHandle;
class Heap;
class HeapDescriptor;
class IOCommandQueue;
class IOCommandQueueDescriptor;
class IOFileHandle;
class IndirectCommandBuffer;
class IndirectCommandBufferDescriptor;
class Library;
class LogState;
class LogStateDescriptor;
class RenderPipelineDescriptor;
class RenderPipelineReflection;
class RenderPipelineState;
class ResidencySet;
class ResidencySetDescriptor;
class SamplerDescriptor;
class SamplerState;
class SharedEvent;
class SharedEventHandle;
class Tensor;
class TensorDescriptor;

enum GPUFamily : NS::Integer {
  GPUFamilyApple1 = 1001,
  GPUFamilyApple2 = 1002,
  GPUFamilyApple3 = 1003,
  GPUFamilyApple4 = 1004,
  GPUFamilyApple5 = 1005,
  GPUFamilyApple6 = 1006,
  GPUFamilyApple7 = 1007,
  GPUFamilyApple8 = 1008,
  GPUFamilyApple9 = 1009,
  GPUFamilyApple10 = 1010,
  GPUFamilyMac1 = 2001,
  GPUFamilyMac2 = 2002,
  GPUFamilyCommon1 = 3001,
  GPUFamilyCommon2 = 3002,
  GPUFamilyCommon3 = 3003,
  GPUFamilyMacCatalyst1 = 4001,
  GPUFamilyMacCatalyst2 = 4002,
  GPUFamilyMetal3 = 5001,
  GPUFamilyMetal4 = 5002,
};

// Programs asked about these before there were families.
enum FeatureSet : NS::UInteger {
  FeatureSet_iOS_GPUFamily1_v1 = 0,
  FeatureSet_iOS_GPUFamily2_v1 = 1,
  FeatureSet_iOS_GPUFamily1_v2 = 2,
  FeatureSet_iOS_GPUFamily2_v2 = 3,
  FeatureSet_iOS_GPUFamily3_v1 = 4,
  FeatureSet_iOS_GPUFamily1_v3 = 5,
  FeatureSet_iOS_GPUFamily2_v3 = 6,
  FeatureSet_iOS_GPUFamily3_v2 = 7,
  FeatureSet_iOS_GPUFamily1_v4 = 8,
  FeatureSet_iOS_GPUFamily2_v4 = 9,
  FeatureSet_iOS_GPUFamily3_v3 = 10,
  FeatureSet_iOS_GPUFamily4_v1 = 11,
  FeatureSet_iOS_GPUFamily1_v5 = 12,
  FeatureSet_iOS_GPUFamily2_v5 = 13,
  FeatureSet_iOS_GPUFamily3_v4 = 14,
  FeatureSet_iOS_GPUFamily4_v2 = 15,
  FeatureSet_iOS_GPUFamily5_v1 = 16,
  FeatureSet_macOS_GPUFamily1_v1 = 10000,
  FeatureSet_macOS_GPUFamily1_v2 = 10001,
  FeatureSet_macOS_ReadWriteTextureTier2 = 10002,
  FeatureSet_macOS_GPUFamily1_v3 = 10003,
  FeatureSet_macOS_GPUFamily1_v4 = 10004,
  FeatureSet_macOS_GPUFamily2_v1 = 10005,
};

enum DeviceLocation : NS::UInteger {
  DeviceLocationBuiltIn = 0,
  DeviceLocationSlot = 1,
  DeviceLocationExternal = 2,
  DeviceLocationUnspecified = NS::UIntegerMax,
};

enum ArgumentBuffersTier : NS::UInteger {
  ArgumentBuffersTier1 = 0,
  ArgumentBuffersTier2 = 1,
};

enum ReadWriteTextureTier : NS::UInteger {
  ReadWriteTextureTierNone = 0,
  ReadWriteTextureTier1 = 1,
  ReadWriteTextureTier2 = 2,
};

enum CounterSamplingPoint : NS::UInteger {
  CounterSamplingPointAtStageBoundary = 0,
  CounterSamplingPointAtDrawBoundary = 1,
  CounterSamplingPointAtDispatchBoundary = 2,
  CounterSamplingPointAtTileDispatchBoundary = 3,
  CounterSamplingPointAtBlitBoundary = 4,
};

// A timestamp counts nanoseconds on CLOCK_MONOTONIC.
using Timestamp = uint64_t;

#pragma pack(push, 1)
struct SizeAndAlign {
  NS::UInteger size;
  NS::UInteger align;
};

struct AccelerationStructureSizes {
  NS::UInteger accelerationStructureSize;
  NS::UInteger buildScratchBufferSize;
  NS::UInteger refitScratchBufferSize;
};
#pragma pack(pop)

using PipelineOption = NS::UInteger;
enum : PipelineOption {
  PipelineOptionNone = 0,
  PipelineOptionArgumentInfo = 1,
  PipelineOptionBindingInfo = 1,
  PipelineOptionBufferTypeInfo = 1 << 1,
  PipelineOptionFailOnBinaryArchiveMiss = 1 << 2,
};

using AutoreleasedComputePipelineReflection = ComputePipelineReflection*;

// A handler runs on another thread, and retains what it wants to keep.
using NewLibraryCompletionHandlerFunction = std::function<void(Library*, NS::Error*)>;
using NewComputePipelineStateCompletionHandlerFunction =
    std::function<void(ComputePipelineState*, NS::Error*)>;
using NewComputePipelineStateWithReflectionCompletionHandlerFunction =
    std::function<void(ComputePipelineState*, ComputePipelineReflection*, NS::Error*)>;
#ifdef __BLOCKS__
using NewLibraryCompletionHandler = void (^)(Library*, NS::Error*);
using NewComputePipelineStateCompletionHandler = void (^)(ComputePipelineState*, NS::Error*);
using NewComputePipelineStateWithReflectionCompletionHandler = void (^)(ComputePipelineState*,
                                                                        ComputePipelineReflection*,
                                                                        NS::Error*);
#endif

// INGOT_DEVICE chooses the device. If that cannot be used, these say why on stderr, and give nil or
// an empty array.
INGOT_API Device* CreateSystemDefaultDevice();
INGOT_API NS::Array* CopyAllDevices() INGOT_OF(Device);

using DeviceNotificationName = NS::String*;
extern INGOT_API NS::String* const DeviceWasAddedNotification
    INGOT_TEXT("MTLDeviceWasAddedNotification");
extern INGOT_API NS::String* const DeviceRemovalRequestedNotification
    INGOT_TEXT("MTLDeviceRemovalRequestedNotification");
extern INGOT_API NS::String* const DeviceWasRemovedNotification
    INGOT_TEXT("MTLDeviceWasRemovedNotification");
using DeviceNotificationHandlerFunction = std::function<void(Device*, NS::String*)>;

// A process's devices never change, so the handler is never called. The observer is autoreleased.
INGOT_API NS::Array* CopyAllDevicesWithObserver(NS::Object** observer,
                                                const NS::Handler<Device*, NS::String*>& handler)
    INGOT_OF(Device);
INGOT_API void RemoveDeviceObserver(const NS::Object* observer);

// Describes one member of an argument buffer, for an encoder that is made without a function.
class INGOT_API ArgumentDescriptor : public NS::Copying<ArgumentDescriptor> {
 public:
  static ArgumentDescriptor* argumentDescriptor();
  static ArgumentDescriptor* alloc();
  ArgumentDescriptor* init();

  DataType dataType() const;
  void setDataType(DataType dataType);
  NS::UInteger index() const;
  void setIndex(NS::UInteger index);
  NS::UInteger arrayLength() const;
  void setArrayLength(NS::UInteger arrayLength);
  BindingAccess access() const;
  void setAccess(BindingAccess access);
  TextureType textureType() const;
  void setTextureType(TextureType textureType);
  NS::UInteger constantBlockAlignment() const;
  void setConstantBlockAlignment(NS::UInteger constantBlockAlignment);
};

class INGOT_API Architecture : public NS::Copying<Architecture> {
 public:
  NS::String* name() const;
};

// The CPU or an NVIDIA GPU, which makes all other objects. Any thread may call its methods. A call
// that fails gives nil, and names the cause in its error or else on stderr.
class INGOT_PROTOCOL Device : public NS::Referencing<Device> {
 public:
  NS::String* name() const;
  Architecture* architecture() const;
  uint64_t registryID() const;
  DeviceLocation location() const;
  NS::UInteger locationNumber() const;
  bool isHeadless() const;
  bool isLowPower() const;
  bool isRemovable() const;
  [[deprecated("use isHeadless")]] bool headless() const { return isHeadless(); }
  [[deprecated("use isLowPower")]] bool lowPower() const { return isLowPower(); }
  [[deprecated("use isRemovable")]] bool removable() const { return isRemovable(); }

  // These are zero, as for a device that is built in and is linked to no other.
  uint64_t maxTransferRate() const { return 0; }
  uint64_t peerGroupID() const { return 0; }
  uint32_t peerIndex() const { return 0; }
  uint32_t peerCount() const { return 0; }

  bool supportsFamily(GPUFamily gpuFamily) INGOT_OBJC("supportsFamily:");
  bool supportsFeatureSet(FeatureSet featureSet) INGOT_OBJC("supportsFeatureSet:");
  bool supportsDynamicLibraries() const;
  bool supportsFunctionPointers() const;
  bool supportsRaytracing() const;
  ArgumentBuffersTier argumentBuffersSupport() const;
  ReadWriteTextureTier readWriteTextureSupport() const;
  bool supports32BitFloatFiltering() const;
  bool supportsBCTextureCompression() const;
  bool supportsTextureSampleCount(NS::UInteger sampleCount)
      INGOT_OBJC("supportsTextureSampleCount:");

  // These are features of rendering, or of motion.
  bool areBarycentricCoordsSupported() const { return false; }
  bool areProgrammableSamplePositionsSupported() const { return false; }
  bool areRasterOrderGroupsSupported() const { return false; }
  bool isDepth24Stencil8PixelFormatSupported() const { return false; }
  bool supports32BitMSAA() const { return false; }
  bool supportsFunctionPointersFromRender() const { return false; }
  bool supportsPrimitiveMotionBlur() const { return false; }
  bool supportsPullModelInterpolation() const { return false; }
  bool supportsQueryTextureLOD() const { return false; }
  bool supportsRaytracingFromRender() const { return false; }
  bool supportsRenderDynamicLibraries() const { return false; }
  bool supportsShaderBarycentricCoordinates() const { return false; }
  bool supportsRasterizationRateMap(NS::UInteger /*layerCount*/)
      INGOT_OBJC("supportsRasterizationRateMapWithLayerCount:") {
    return false;
  }
  bool supportsVertexAmplificationCount(NS::UInteger /*count*/)
      INGOT_OBJC("supportsVertexAmplificationCount:") {
    return false;
  }

  // Compiling uses every processor, whatever this says.
  bool shouldMaximizeConcurrentCompilation() const;
  void setShouldMaximizeConcurrentCompilation(bool shouldMaximizeConcurrentCompilation);
  NS::UInteger maximumConcurrentCompilationTaskCount() const;

  bool hasUnifiedMemory() const;
  NS::UInteger currentAllocatedSize() const;
  uint64_t recommendedMaxWorkingSetSize() const;
  NS::UInteger maxBufferLength() const;
  NS::UInteger maxThreadgroupMemoryLength() const;
  Size maxThreadsPerThreadgroup() const;
  // This is an M1's limit. Ingot takes any number.
  NS::UInteger maxArgumentBufferSamplerCount() const { return 1024; }

  CommandQueue* newCommandQueue();
  CommandQueue* newCommandQueue(NS::UInteger maxCommandBufferCount)
      INGOT_OBJC("newCommandQueueWithMaxCommandBufferCount:");
  CommandQueue* newCommandQueue(const CommandQueueDescriptor* descriptor)
      INGOT_OBJC("newCommandQueueWithDescriptor:");

  MTL4::CommandQueue* newMTL4CommandQueue();
  MTL4::CommandQueue* newMTL4CommandQueue(const MTL4::CommandQueueDescriptor* descriptor,
                                          NS::Error** error)
      INGOT_OBJC("newMTL4CommandQueueWithDescriptor:error:");
  MTL4::CommandAllocator* newCommandAllocator();
  MTL4::CommandAllocator* newCommandAllocator(const MTL4::CommandAllocatorDescriptor* descriptor,
                                              NS::Error** error)
      INGOT_OBJC("newCommandAllocatorWithDescriptor:error:");
  MTL4::CommandBuffer* newCommandBuffer();
  MTL4::ArgumentTable* newArgumentTable(const MTL4::ArgumentTableDescriptor* descriptor,
                                        NS::Error** error)
      INGOT_OBJC("newArgumentTableWithDescriptor:error:");

  // The buffer starts as zeros. Its length may be zero, which a Mac refuses.
  Buffer* newBuffer(NS::UInteger length, ResourceOptions options)
      INGOT_OBJC("newBufferWithLength:options:");
  Buffer* newBuffer(const void* pointer, NS::UInteger length, ResourceOptions options)
      INGOT_OBJC("newBufferWithBytes:length:options:");
  // The buffer uses the memory in place. As on macOS 14 and later, that need not start a page. The
  // deallocator may be null.
  Buffer* newBuffer(const void* pointer, NS::UInteger length, ResourceOptions options,
                    const NS::Handler<void*, NS::UInteger>& deallocator)
      INGOT_OBJC("newBufferWithBytesNoCopy:length:options:deallocator:");

  Tensor* newTensor(const TensorDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("newTensorWithDescriptor:error:");
  SizeAndAlign tensorSizeAndAlign(const TensorDescriptor* descriptor)
      INGOT_OBJC("tensorSizeAndAlignWithDescriptor:");

  Texture* newTexture(const TextureDescriptor* descriptor) INGOT_OBJC("newTextureWithDescriptor:");
  SizeAndAlign heapTextureSizeAndAlign(const TextureDescriptor* descriptor)
      INGOT_OBJC("heapTextureSizeAndAlignWithDescriptor:");
  NS::UInteger minimumLinearTextureAlignmentForPixelFormat(PixelFormat format)
      INGOT_OBJC("minimumLinearTextureAlignmentForPixelFormat:");
  NS::UInteger minimumTextureBufferAlignmentForPixelFormat(PixelFormat format)
      INGOT_OBJC("minimumTextureBufferAlignmentForPixelFormat:");
  SamplerState* newSamplerState(const SamplerDescriptor* descriptor)
      INGOT_OBJC("newSamplerStateWithDescriptor:");

  // For a bad descriptor these give zeros or nil, and say why on stderr.
  AccelerationStructureSizes accelerationStructureSizes(
      const AccelerationStructureDescriptor* descriptor)
      INGOT_OBJC("accelerationStructureSizesWithDescriptor:");
  AccelerationStructure* newAccelerationStructure(NS::UInteger size)
      INGOT_OBJC("newAccelerationStructureWithSize:");
  AccelerationStructure* newAccelerationStructure(const AccelerationStructureDescriptor* descriptor)
      INGOT_OBJC("newAccelerationStructureWithDescriptor:");
  SizeAndAlign heapAccelerationStructureSizeAndAlign(NS::UInteger size)
      INGOT_OBJC("heapAccelerationStructureSizeAndAlignWithSize:");
  SizeAndAlign heapAccelerationStructureSizeAndAlign(
      const AccelerationStructureDescriptor* descriptor)
      INGOT_OBJC("heapAccelerationStructureSizeAndAlignWithDescriptor:");

  Heap* newHeap(const HeapDescriptor* descriptor) INGOT_OBJC("newHeapWithDescriptor:");
  SizeAndAlign heapBufferSizeAndAlign(NS::UInteger length, ResourceOptions options)
      INGOT_OBJC("heapBufferSizeAndAlignWithLength:options:");
  ResidencySet* newResidencySet(const ResidencySetDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("newResidencySetWithDescriptor:error:");
  IndirectCommandBuffer* newIndirectCommandBuffer(const IndirectCommandBufferDescriptor* descriptor,
                                                  NS::UInteger maxCount, ResourceOptions options)
      INGOT_OBJC("newIndirectCommandBufferWithDescriptor:maxCommandCount:options:");

  MTL4::CounterHeap* newCounterHeap(const MTL4::CounterHeapDescriptor* descriptor,
                                    NS::Error** error)
      INGOT_OBJC("newCounterHeapWithDescriptor:error:");
  NS::UInteger sizeOfCounterHeapEntry(MTL4::CounterHeapType type)
      INGOT_OBJC("sizeOfCounterHeapEntry:");
  NS::Array* counterSets() const INGOT_OF(CounterSet);
  bool supportsCounterSampling(CounterSamplingPoint samplingPoint)
      INGOT_OBJC("supportsCounterSampling:");
  CounterSampleBuffer* newCounterSampleBuffer(const CounterSampleBufferDescriptor* descriptor,
                                              NS::Error** error)
      INGOT_OBJC("newCounterSampleBufferWithDescriptor:error:");
  uint64_t queryTimestampFrequency();
  void sampleTimestamps(Timestamp* cpuTimestamp, Timestamp* gpuTimestamp)
      INGOT_OBJC("sampleTimestamps:gpuTimestamp:");

  LogState* newLogState(const LogStateDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("newLogStateWithDescriptor:error:");

  Fence* newFence();
  Event* newEvent();
  SharedEvent* newSharedEvent();
  SharedEvent* newSharedEvent(const SharedEventHandle* sharedEventHandle)
      INGOT_OBJC("newSharedEventWithHandle:");

  IOCommandQueue* newIOCommandQueue(const IOCommandQueueDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("newIOCommandQueueWithDescriptor:error:");
  IOFileHandle* newIOFileHandle(const NS::URL* url, NS::Error** error)
      INGOT_OBJC("newIOFileHandleWithURL:error:");
  // The file must be one that Ingot's IOCreateCompressionContext wrote.
  IOFileHandle* newIOFileHandle(const NS::URL* url, IOCompressionMethod method, NS::Error** error)
      INGOT_OBJC("newIOFileHandleWithURL:compressionMethod:error:");
  // These are the older names of newIOFileHandle.
  IOFileHandle* newIOHandle(const NS::URL* url, NS::Error** error)
      INGOT_OBJC("newIOHandleWithURL:error:") {
    return newIOFileHandle(url, error);
  }
  IOFileHandle* newIOHandle(const NS::URL* url, IOCompressionMethod method, NS::Error** error)
      INGOT_OBJC("newIOHandleWithURL:compressionMethod:error:") {
    return newIOFileHandle(url, method, error);
  }

  // The array holds ArgumentDescriptor objects.
  ArgumentEncoder* newArgumentEncoder(const NS::Array* arguments)
      INGOT_OBJC("newArgumentEncoderWithArguments:");
  ArgumentEncoder* newArgumentEncoder(const BufferBinding* bufferBinding)
      INGOT_OBJC("newArgumentEncoderWithBufferBinding:");

  // These take a library from `ingot compile` or from Apple's tools.
  Library* newLibrary(const NS::String* filepath, NS::Error** error)
      INGOT_OBJC("newLibraryWithFile:error:");
  Library* newLibrary(const NS::URL* url, NS::Error** error) INGOT_OBJC("newLibraryWithURL:error:");
  Library* newLibrary(dispatch_data_s* data, NS::Error** error)
      INGOT_OBJC("newLibraryWithData:error:");
#ifdef OS_OBJECT_USE_OBJC
  Library* newLibrary(dispatch_data_t data, NS::Error** error) {
    return newLibrary((__bridge dispatch_data_s*)data, error);
  }
#endif
  // These load default.metallib, from beside the program or from the bundle's resources.
  Library* newDefaultLibrary();
  Library* newDefaultLibrary(const NS::Bundle* bundle, NS::Error** error)
      INGOT_OBJC("newDefaultLibraryWithBundle:error:");

  BinaryArchive* newBinaryArchive(const BinaryArchiveDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("newBinaryArchiveWithDescriptor:error:");

  // A source with warnings gives both a library and an error, of code LibraryErrorCompileWarning.
  Library* newLibrary(const NS::String* source, const CompileOptions* options, NS::Error** error)
      INGOT_OBJC("newLibraryWithSource:options:error:");
  void newLibrary(const NS::String* source, const CompileOptions* options,
                  const NS::Handler<Library*, NS::Error*>& completionHandler)
      INGOT_OBJC("newLibraryWithSource:options:completionHandler:");

  DynamicLibrary* newDynamicLibrary(const Library* library, NS::Error** error)
      INGOT_OBJC("newDynamicLibrary:error:");
  DynamicLibrary* newDynamicLibrary(const NS::URL* url, NS::Error** error)
      INGOT_OBJC("newDynamicLibraryWithURL:error:");
  // This gives nil unless the function is visible and pipeline-independent.
  FunctionHandle* functionHandle(const Function* function)
      INGOT_OBJC("functionHandleWithFunction:");
  FunctionHandle* functionHandle(const MTL4::BinaryFunction* function)
      INGOT_OBJC("functionHandleWithBinaryFunction:");

  MTL4::Compiler* newCompiler(const MTL4::CompilerDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("newCompilerWithDescriptor:error:");
  MTL4::Archive* newArchive(const NS::URL* url, NS::Error** error)
      INGOT_OBJC("newArchiveWithURL:error:");
  MTL4::PipelineDataSetSerializer* newPipelineDataSetSerializer(
      const MTL4::PipelineDataSetSerializerDescriptor* descriptor)
      INGOT_OBJC("newPipelineDataSetSerializerWithDescriptor:");

  ComputePipelineState* newComputePipelineState(const Function* computeFunction, NS::Error** error)
      INGOT_OBJC("newComputePipelineStateWithFunction:error:");
  ComputePipelineState* newComputePipelineState(
      const Function* computeFunction, PipelineOption options,
      const AutoreleasedComputePipelineReflection* reflection, NS::Error** error)
      INGOT_OBJC("newComputePipelineStateWithFunction:options:reflection:error:");
  ComputePipelineState* newComputePipelineState(
      const ComputePipelineDescriptor* descriptor, PipelineOption options,
      const AutoreleasedComputePipelineReflection* reflection, NS::Error** error)
      INGOT_OBJC("newComputePipelineStateWithDescriptor:options:reflection:error:");
  void newComputePipelineState(
      const Function* computeFunction,
      const NS::Handler<ComputePipelineState*, NS::Error*>& completionHandler)
      INGOT_OBJC("newComputePipelineStateWithFunction:completionHandler:");
  void newComputePipelineState(const Function* computeFunction, PipelineOption options,
                               const NS::Handler<ComputePipelineState*, ComputePipelineReflection*,
                                                 NS::Error*>& completionHandler)
      INGOT_OBJC("newComputePipelineStateWithFunction:options:completionHandler:");
  void newComputePipelineState(const ComputePipelineDescriptor* descriptor, PipelineOption options,
                               const NS::Handler<ComputePipelineState*, ComputePipelineReflection*,
                                                 NS::Error*>& completionHandler)
      INGOT_OBJC("newComputePipelineStateWithDescriptor:options:completionHandler:");

  DepthStencilState* newDepthStencilState(const DepthStencilDescriptor* descriptor)
      INGOT_OBJC("newDepthStencilStateWithDescriptor:") INGOT_RENDERING;
  RenderPipelineState* newRenderPipelineState(const RenderPipelineDescriptor* descriptor,
                                              NS::Error** error)
      INGOT_OBJC("newRenderPipelineStateWithDescriptor:error:") INGOT_RENDERING;
  RenderPipelineState* newRenderPipelineState(const RenderPipelineDescriptor* descriptor,
                                              PipelineOption options,
                                              RenderPipelineReflection** reflection,
                                              NS::Error** error)
      INGOT_OBJC("newRenderPipelineStateWithDescriptor:options:reflection:error:") INGOT_RENDERING;
  void newRenderPipelineState(const RenderPipelineDescriptor* descriptor,
                              const NS::Handler<RenderPipelineState*, NS::Error*>& handler)
      INGOT_OBJC("newRenderPipelineStateWithDescriptor:completionHandler:") INGOT_RENDERING;
  void newRenderPipelineState(
      const RenderPipelineDescriptor* descriptor, PipelineOption options,
      const NS::Handler<RenderPipelineState*, RenderPipelineReflection*, NS::Error*>& handler)
      INGOT_OBJC("newRenderPipelineStateWithDescriptor:options:completionHandler:") INGOT_RENDERING;
};

}  // namespace MTL
