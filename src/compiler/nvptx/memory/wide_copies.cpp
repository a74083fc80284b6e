#include "compiler/nvptx/memory/wide_copies.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr uint64_t kWidestAccess = 16;
constexpr uint64_t kWordBytes = 4;
constexpr uint64_t kLongestCopy = 128;

void widen(MemTransferInst& copy, uint64_t bytes) {
  const auto alignmentOf = [&](Value* pointer, MaybeAlign declared) {
    return std::max(declared.valueOrOne(), getKnownAlignment(pointer, copy.getDataLayout()));
  };
  const Align source = alignmentOf(copy.getRawSource(), copy.getSourceAlign());
  const Align target = alignmentOf(copy.getRawDest(), copy.getDestAlign());

  IRBuilder<> builder(&copy);
  const auto at = [&](Value* pointer, uint64_t offset) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), pointer, offset);
  };
  const uint64_t step = commonAlignment(Align(kWidestAccess), bytes).value();
  Type* words = FixedVectorType::get(builder.getInt32Ty(), step / kWordBytes);
  SmallVector<Value*> parts;
  for (uint64_t offset = 0; offset < bytes; offset += step) {
    parts.push_back(builder.CreateAlignedLoad(words, at(copy.getRawSource(), offset),
                                              commonAlignment(source, offset)));
  }
  for (const auto [index, part] : enumerate(parts)) {
    builder.CreateAlignedStore(part, at(copy.getRawDest(), index * step),
                               commonAlignment(target, index * step));
  }
  copy.eraseFromParent();
}

}  // namespace

void widenCopies(Function& kernel) {
  for (Instruction* instruction : to_vector(make_pointer_range(instructions(kernel)))) {
    auto* copy = dyn_cast<MemTransferInst>(instruction);
    if (copy == nullptr || copy->isVolatile()) continue;
    const uint64_t bytes = copy->getLengthInBytes().value_or(APInt()).getLimitedValue();
    if (bytes > kWordBytes && bytes <= kLongestCopy && bytes % kWordBytes == 0) widen(*copy, bytes);
  }
}

}  // namespace ingot::compiler::nvptx
