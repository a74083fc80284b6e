#include "compiler/nvptx/memory/wide_accesses.hpp"

#include <fmt/ranges.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include "abi/limits.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/passes/alignment.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr uint64_t kWordBytes = 4;

// One instruction's worth of an access. Its words are the first operands of the assembly, and the
// address follows them.
struct Piece {
  uint64_t bytes;
  uint64_t narrowBytes;
  bool isStore;
  bool isReadOnly;

  uint64_t words() const { return bytes / kWordBytes; }

  std::string access(std::string_view guard, std::string_view type, std::string_view data,
                     uint64_t offset) const {
    const std::string address = fmt::format("[${}+{}]", words(), offset);
    return isStore ? fmt::format("{} st.global.{} {}, {};\n\t", guard, type, address, data)
                   : fmt::format("{} ld.global{}.{} {}, {};\n\t", guard, isReadOnly ? ".nc" : "",
                                 type, data, address);
  }

  std::string wide() const {
    if (words() == 1) return access("@aligned", "b32", "$0", 0);
    return access("@aligned", fmt::format("v{}.b32", words()),
                  words() == 2 ? "{$0, $1}" : "{$0, $1, $2, $3}", 0);
  }

  std::string narrow(uint64_t offset) const {
    const std::string word = fmt::format("${}", offset / kWordBytes);
    const std::string type = fmt::format("u{}", 8 * narrowBytes);
    const uint64_t shift = 8 * (offset % kWordBytes);
    if (shift == 0) return access("@!aligned", type, word, offset);
    const std::string ofPart = access("@!aligned", type, "part", offset);
    if (isStore) return fmt::format("shr.b32 part, {}, {};\n\t{}", word, shift, ofPart);
    return fmt::format("{0}@!aligned mad.lo.u32 {1}, part, {2}, {1};\n\t", ofPart, word,
                       1U << shift);
  }

  std::string assembly() const {
    std::string text = fmt::format(
        "{{\n\t.reg .pred aligned;\n\t.reg .b32 part;\n\tcvt.u32.u64 part, ${};\n\t"
        "and.b32 part, part, {};\n\tsetp.eq.b32 aligned, part, 0;\n\t{}",
        words(), bytes - 1, wide());
    for (uint64_t offset = 0; offset < bytes; offset += narrowBytes) text += narrow(offset);
    return text + "}";
  }

  // Gives the words that were loaded.
  SmallVector<Value*> emit(IRBuilder<>& builder, Value* pointer, ArrayRef<Value*> stored) const {
    SmallVector<Value*> operands(stored);
    operands.push_back(builder.CreatePtrToInt(pointer, builder.getInt64Ty()));
    const SmallVector<Type*> results(isStore ? 0 : words(), builder.getInt32Ty());
    Type* result = isStore        ? builder.getVoidTy()
                   : words() == 1 ? results.front()
                                  : StructType::get(builder.getContext(), results);
    auto* type = FunctionType::get(
        result, map_to_vector(operands, [](Value* operand) { return operand->getType(); }), false);
    const std::string constraints =
        fmt::format("{},l,~{{memory}}",
                    fmt::join(SmallVector<const char*>(words(), isStore ? "r" : "=r"), ","));
    CallInst* call = builder.CreateCall(
        InlineAsm::get(type, assembly(), constraints, /*hasSideEffects=*/true), operands);
    if (results.size() == 1) return {call};
    return map_to_vector(seq<unsigned>(results.size()),
                         [&](unsigned word) { return builder.CreateExtractValue(call, word); });
  }
};

void guard(Instruction& access, uint64_t bytes, Align claimed, Align certain) {
  IRBuilder<> builder(&access);
  auto* store = dyn_cast<StoreInst>(&access);
  auto* wordsType = FixedVectorType::get(builder.getInt32Ty(), bytes / kWordBytes);
  Value* words = store != nullptr ? builder.CreateBitCast(store->getValueOperand(), wordsType)
                                  : PoisonValue::get(wordsType);
  for (uint64_t offset = 0; offset < bytes;) {
    const Piece piece{.bytes = std::min(std::bit_floor(bytes - offset), claimed.value()),
                      .narrowBytes = std::min(certain.value(), kWordBytes),
                      .isStore = store != nullptr,
                      .isReadOnly = access.hasMetadata(LLVMContext::MD_invariant_load)};
    const uint64_t first = offset / kWordBytes;
    const auto stored =
        map_to_vector(seq(first, first + (piece.isStore ? piece.words() : 0)),
                      [&](uint64_t at) { return builder.CreateExtractElement(words, at); });
    Value* pointer = builder.CreateConstGEP1_64(builder.getInt8Ty(),
                                                getLoadStorePointerOperand(&access), offset);
    for (const auto [at, word] : enumerate(piece.emit(builder, pointer, stored)))
      words = builder.CreateInsertElement(words, word, first + at);
    offset += piece.bytes;
  }
  if (store == nullptr) access.replaceAllUsesWith(builder.CreateBitCast(words, access.getType()));
  access.eraseFromParent();
}

bool isGuardable(Instruction& access) {
  if (!isa<LoadInst, StoreInst>(access) || access.isAtomic() || access.isVolatile()) return false;
  const uint64_t bits = getLoadStoreType(&access)->getPrimitiveSizeInBits();
  return getLoadStoreAddressSpace(&access) == kDeviceSpace && bits != 0 &&
         bits % (8 * kWordBytes) == 0 && getLoadStoreAlignment(&access) >= kWordBytes;
}

}  // namespace

void guardWideAccesses(Function& kernel) {
  const DataLayout& layout = kernel.getDataLayout();
  SmallVector<std::pair<Instruction*, Align>> tested;
  for (Instruction* access : to_vector(make_pointer_range(instructions(kernel)))) {
    if (!isGuardable(*access)) continue;
    const Align claimed = std::min(getLoadStoreAlignment(access), Align(abi::kMaxAccessAlignment));
    Type* type = getLoadStoreType(access);
    const uint64_t bytes = layout.getTypeStoreSize(type);
    const Align certain =
        certainAlignment(getLoadStorePointerOperand(access), type, claimed, layout);
    if (access->hasMetadata(kTestedAlignment)) {
      tested.emplace_back(access, claimed);
    } else if (certain < claimed && certain < bytes) {
      guard(*access, bytes, claimed, certain);
    }
  }
  // The code generator merges the accesses that are left, as far as their claims allow.
  keepCertainAlignment(kernel, Align(1));
  for (const auto& [access, alignment] : tested) setLoadStoreAlignment(access, alignment);
}

}  // namespace ingot::compiler::nvptx
