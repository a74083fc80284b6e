// The kernel's PTX entry, which is launched as abi/ptx_entry.hpp says.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include <array>

#include "abi/kernel.hpp"
#include "compiler/nvptx/lane_order.hpp"

namespace ingot::compiler::nvptx {

inline constexpr std::array kBlockIndex{llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                        llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                        llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_z};

// Reads a member of the abi::PtxParameters of the entry that the builder is in.
llvm::Value* loadParameter(llvm::IRBuilderBase& builder, llvm::Type* type, size_t offset);

// The most threads that a block of this entry has.
uint64_t mostThreadsOf(const llvm::Function& entry);

// Whether every thread of each of its warps runs the kernel.
bool hasWholeWarps(const llvm::Function& entry);

// The block's dynamic shared memory.
llvm::GlobalVariable* sharedMemoryOf(llvm::Module& module);

// These raise and give the abi::Image::stagingBytes of an entry.
void reserveStaging(llvm::Function& entry, uint32_t bytes);
uint32_t stagingBytesOf(const llvm::Function& entry);

// Marks an entry that has instructions which later generations of GPUs do not run.
void bindToOneGeneration(llvm::Function& entry);
bool isForOneGeneration(const llvm::Function& entry);

// Makes the assembler leave the registers for so many blocks to share a multiprocessor. It then
// feels free to use all the others.
void leaveRoomForBlocks(llvm::Function& entry, uint64_t blocks);

class Entry {
 public:
  // Replaces `kernel` by an entry that holds its body, after a prologue that works out the group's
  // shape and lets the threads go that a ragged group has no place for.
  Entry(llvm::Function& kernel, uint32_t maxThreadsPerGroup, const abi::Variant& variant,
        LaneOrder order);

  llvm::Function& function() const { return *function_; }

  // The i32 mask of the warp's lanes that get past the prologue.
  llvm::Value* liveLanes() const { return liveLanes_; }

  llvm::Value* prefetchDistance();

  // For an indirect variant, once its collectives are lowered.
  void takeGroupsInTurn();

  // Lowers the operations that ask for a buffer, threadgroup memory or a position, which may
  // be in terms of Op::Lane and Op::SimdGroup.
  void lowerInputs();

 private:
  using Triple = std::array<llvm::Value*, 3>;

  llvm::Value* parameter(llvm::Type* type, size_t offset);
  Triple parameterTriple(size_t offset);
  void buildShape(const abi::Variant& variant);
  void buildThreadPosition(llvm::Value* index);
  llvm::Value* divide(llvm::Value* index, llvm::Value* size);

  llvm::Function* function_;
  llvm::IRBuilder<> prologue_;
  Triple gridThreads_{};
  Triple gridGroups_{};
  Triple dispatchGroupSize_{};
  Triple groupInGrid_{};
  Triple groupSize_{};
  Triple threadInGroup_{};
  llvm::Value* liveLanes_ = nullptr;
  uint32_t simdGroups_ = 0;  // If the group is a known number of whole ones.
};

}  // namespace ingot::compiler::nvptx
