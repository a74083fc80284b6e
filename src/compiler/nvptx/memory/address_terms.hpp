// Takes an address apart into a sum, so that neighbours show as a difference between constants.
#pragma once

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Value.h>

#include <map>

namespace ingot::compiler::nvptx {

// How a narrow integer becomes part of an address.
enum class Widening { None, Signed, Unsigned };

struct AddressTerms {
  using Index = std::pair<llvm::Value*, Widening>;

  // The part that is not constant.
  struct Key {
    llvm::Value* base = nullptr;
    std::map<Index, int64_t> scales;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  Key key;
  int64_t offset = 0;
  // The sum is the address only if adding each of these constants to its index does not wrap.
  llvm::SmallVector<std::pair<Index, int64_t>, 1> assumed;
};

AddressTerms termsOf(llvm::Value* pointer, const llvm::DataLayout& layout);

}  // namespace ingot::compiler::nvptx
