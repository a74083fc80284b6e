#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>

#include "compiler/nvptx/memory/banks/bank_model.hpp"

namespace ingot::compiler::nvptx {

// Guesses the addresses in threadgroup memory of the first warp, in the first iteration of each
// loop. Whatever does not follow from the threads' indices is taken to be zero, so the result is
// good only for estimates.
class FirstWarp {
 public:
  explicit FirstWarp(llvm::Function& entry);

  LaneAddresses addressesOf(llvm::Value* value) const;

 private:
  using Numbers = std::array<uint64_t, abi::kSimdWidth>;

  uint64_t numberOf(llvm::Value* value, unsigned lane) const;
  uint64_t compute(llvm::User& user, unsigned lane) const;
  llvm::ConstantInt* asConstant(llvm::Value* integer, unsigned lane) const;

  const llvm::DataLayout& layout_;
  llvm::DenseMap<const llvm::Value*, Numbers> numbers_;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 32> passed_;
};

}  // namespace ingot::compiler::nvptx
