// Calls to the host's checks, from a function whose first parameters are the Inputs.
#pragma once

#include "compiler/ir/checked_pointer.hpp"

namespace ingot::compiler {

using OperandMap = llvm::function_ref<llvm::Value*(llvm::Value*)>;

// Loads the address of the thread's abi::Observer.
llvm::Value* loadObserver(llvm::IRBuilderBase& builder);

// The slot of the buffer that is checked if it is always the same one, and else abi::kBufferSlots.
uint32_t slotOf(CheckedPointer check);

// Whether loads are all that use the pointer.
bool isOnlyRead(CheckedPointer check);

// Whether it may matter to the observer if an access is before the block or after it.
bool mayOrderAccesses(const llvm::BasicBlock* block);

// The slot that an Op::Observe gives for an access. There is none for any other instruction.
std::optional<uint32_t> slotObservedBy(const llvm::Instruction& instruction);

// Whether the observer has asked not to be told of the buffer in that slot.
llvm::Value* isIgnored(llvm::IRBuilderBase& builder, uint32_t slot);

// Whether so many bytes from this lane's address lie beyond those of all earlier active lanes. If
// that holds in every lane, no two share a byte.
llvm::Value* isPastEarlierLanes(llvm::IRBuilderBase& builder, llvm::Value* address,
                                llvm::Value* bytes);

// Calls the observer's `observe`. `rest` are the arguments after `groupX`.
void callObserver(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> rest);

// Whether `bytes` from `offset` past the pointer pass the check. `valueOf` gives the check's
// operands as scalars or as vectors, whichever the pointer is.
llvm::Value* testBounds(llvm::IRBuilderBase& builder, CheckedPointer check, llvm::Value* pointer,
                        int64_t offset, int64_t bytes, OperandMap valueOf);

// The address that one lane is to use in place of a pointer that may be bad.
llvm::Value* vet(llvm::IRBuilderBase& builder, CheckedPointer check, llvm::Value* pointer,
                 llvm::Value* lane, OperandMap valueOf);

}  // namespace ingot::compiler
