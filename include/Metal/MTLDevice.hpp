#pragma once

#include "../dispatch/dispatch.h"
#include "MTL4Counters.hpp"
#include "MTLArgument.hpp"
#include "MTLResource.hpp"
#include "MTLTypes.hpp"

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
class DynamicLibrary;
class Event;
class Fence;
class Function;
class FunctionHandle;
class Heap;
class HeapDescriptor;
class IndirectCommandBuffer;
class IndirectCommandBufferDescriptor;
class Library;
class LogState;
class LogStateDescriptor;
class ResidencySet;
class ResidencySetDescriptor;
class SamplerDescriptor;
class SamplerState;
class SharedEvent;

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

// Nanoseconds on CLOCK_MONOTONIC.
using Timestamp = uint64_t;

struct SizeAndAlign {
  NS::UInteger size;
  NS::UInteger align;
};

struct AccelerationStructureSizes {
  NS::UInteger accelerationStructureSize;
  NS::UInteger buildScratchBufferSize;
  NS::UInteger refitScratchBufferSize;
};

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

// INGOT_DEVICE chooses. If it cannot be met, these say why on stderr and return nil and no devices.
INGOT_API Device* CreateSystemDefaultDevice();
INGOT_API NS::Array* CopyAllDevices();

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

class INGOT_API Device : public NS::Referencing<Device> {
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

  bool supportsFamily(GPUFamily gpuFamily);
  bool supportsDynamicLibraries() const;
  bool supportsFunctionPointers() const;
  bool supportsRaytracing() const;
  ArgumentBuffersTier argumentBuffersSupport() const;
  ReadWriteTextureTier readWriteTextureSupport() const;
  bool supports32BitFloatFiltering() const;
  bool supportsBCTextureCompression() const;
  bool supportsTextureSampleCount(NS::UInteger sampleCount);

  bool hasUnifiedMemory() const;
  NS::UInteger currentAllocatedSize() const;
  uint64_t recommendedMaxWorkingSetSize() const;
  NS::UInteger maxBufferLength() const;
  NS::UInteger maxThreadgroupMemoryLength() const;
  Size maxThreadsPerThreadgroup() const;

  CommandQueue* newCommandQueue();
  CommandQueue* newCommandQueue(NS::UInteger maxCommandBufferCount);
  CommandQueue* newCommandQueue(const CommandQueueDescriptor* descriptor);

  MTL4::CommandQueue* newMTL4CommandQueue();
  MTL4::CommandQueue* newMTL4CommandQueue(const MTL4::CommandQueueDescriptor* descriptor,
                                          NS::Error** error);
  MTL4::CommandAllocator* newCommandAllocator();
  MTL4::CommandAllocator* newCommandAllocator(const MTL4::CommandAllocatorDescriptor* descriptor,
                                              NS::Error** error);
  MTL4::CommandBuffer* newCommandBuffer();
  MTL4::ArgumentTable* newArgumentTable(const MTL4::ArgumentTableDescriptor* descriptor,
                                        NS::Error** error);

  Buffer* newBuffer(NS::UInteger length, ResourceOptions options);
  Buffer* newBuffer(const void* pointer, NS::UInteger length, ResourceOptions options);
  // Uses the memory in place; as on macOS 14 and later, it need not start a page. The deallocator
  // may be null.
  Buffer* newBuffer(const void* pointer, NS::UInteger length, ResourceOptions options,
                    const NS::Handler<void*, NS::UInteger>& deallocator);

  Texture* newTexture(const TextureDescriptor* descriptor);
  SizeAndAlign heapTextureSizeAndAlign(const TextureDescriptor* descriptor);
  NS::UInteger minimumLinearTextureAlignmentForPixelFormat(PixelFormat format);
  NS::UInteger minimumTextureBufferAlignmentForPixelFormat(PixelFormat format);
  SamplerState* newSamplerState(const SamplerDescriptor* descriptor);

  // For a bad descriptor these give zeros or nil, and say why on stderr.
  AccelerationStructureSizes accelerationStructureSizes(
      const AccelerationStructureDescriptor* descriptor);
  AccelerationStructure* newAccelerationStructure(NS::UInteger size);
  AccelerationStructure* newAccelerationStructure(
      const AccelerationStructureDescriptor* descriptor);
  SizeAndAlign heapAccelerationStructureSizeAndAlign(NS::UInteger size);
  SizeAndAlign heapAccelerationStructureSizeAndAlign(
      const AccelerationStructureDescriptor* descriptor);

  Heap* newHeap(const HeapDescriptor* descriptor);
  SizeAndAlign heapBufferSizeAndAlign(NS::UInteger length, ResourceOptions options);
  ResidencySet* newResidencySet(const ResidencySetDescriptor* descriptor, NS::Error** error);
  IndirectCommandBuffer* newIndirectCommandBuffer(const IndirectCommandBufferDescriptor* descriptor,
                                                  NS::UInteger maxCount, ResourceOptions options);

  MTL4::CounterHeap* newCounterHeap(const MTL4::CounterHeapDescriptor* descriptor,
                                    NS::Error** error);
  NS::UInteger sizeOfCounterHeapEntry(MTL4::CounterHeapType type);
  NS::Array* counterSets() const;
  bool supportsCounterSampling(CounterSamplingPoint samplingPoint);
  CounterSampleBuffer* newCounterSampleBuffer(const CounterSampleBufferDescriptor* descriptor,
                                              NS::Error** error);
  uint64_t queryTimestampFrequency();
  void sampleTimestamps(Timestamp* cpuTimestamp, Timestamp* gpuTimestamp);

  LogState* newLogState(const LogStateDescriptor* descriptor, NS::Error** error);

  Fence* newFence();
  Event* newEvent();
  SharedEvent* newSharedEvent();

  // The array holds ArgumentDescriptor objects.
  ArgumentEncoder* newArgumentEncoder(const NS::Array* arguments);
  ArgumentEncoder* newArgumentEncoder(const BufferBinding* bufferBinding);

  // These take what `ingot compile` writes.
  Library* newLibrary(const NS::String* filepath, NS::Error** error);
  Library* newLibrary(const NS::URL* url, NS::Error** error);
  Library* newLibrary(dispatch_data_t data, NS::Error** error);
  // default.metallib, beside the program or among the bundle's resources.
  Library* newDefaultLibrary();
  Library* newDefaultLibrary(const NS::Bundle* bundle, NS::Error** error);

  BinaryArchive* newBinaryArchive(const BinaryArchiveDescriptor* descriptor, NS::Error** error);

  // A source with warnings gives both a library and an error, of code LibraryErrorCompileWarning.
  Library* newLibrary(const NS::String* source, const CompileOptions* options, NS::Error** error);
  void newLibrary(const NS::String* source, const CompileOptions* options,
                  const NS::Handler<Library*, NS::Error*>& completionHandler);

  DynamicLibrary* newDynamicLibrary(const Library* library, NS::Error** error);
  DynamicLibrary* newDynamicLibrary(const NS::URL* url, NS::Error** error);
  // Nil unless the function is visible and pipeline-independent.
  FunctionHandle* functionHandle(const Function* function);
  FunctionHandle* functionHandle(const MTL4::BinaryFunction* function);

  MTL4::Compiler* newCompiler(const MTL4::CompilerDescriptor* descriptor, NS::Error** error);
  MTL4::Archive* newArchive(const NS::URL* url, NS::Error** error);
  MTL4::PipelineDataSetSerializer* newPipelineDataSetSerializer(
      const MTL4::PipelineDataSetSerializerDescriptor* descriptor);

  ComputePipelineState* newComputePipelineState(const Function* computeFunction, NS::Error** error);
  ComputePipelineState* newComputePipelineState(
      const Function* computeFunction, PipelineOption options,
      const AutoreleasedComputePipelineReflection* reflection, NS::Error** error);
  ComputePipelineState* newComputePipelineState(
      const ComputePipelineDescriptor* descriptor, PipelineOption options,
      const AutoreleasedComputePipelineReflection* reflection, NS::Error** error);
  void newComputePipelineState(
      const Function* computeFunction,
      const NS::Handler<ComputePipelineState*, NS::Error*>& completionHandler);
  void newComputePipelineState(const Function* computeFunction, PipelineOption options,
                               const NS::Handler<ComputePipelineState*, ComputePipelineReflection*,
                                                 NS::Error*>& completionHandler);
  void newComputePipelineState(const ComputePipelineDescriptor* descriptor, PipelineOption options,
                               const NS::Handler<ComputePipelineState*, ComputePipelineReflection*,
                                                 NS::Error*>& completionHandler);
};

}  // namespace MTL
