#include "compiler/cpu/scalar/private_memory.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <numeric>

#include "abi/host_entry.hpp"
#include "compiler/cpu/remarks.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/invariants.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

using Accesses = SmallVector<Instruction*>;

// All loads and stores of the variable, unless its address escapes or mixes with another's.
std::optional<Accesses> accessesOf(AllocaInst& variable) {
  Accesses accesses;
  SmallPtrSet<Value*, 16> seen;
  SmallVector<Value*> pointers{&variable};
  while (!pointers.empty()) {
    Value* pointer = pointers.pop_back_val();
    for (User* user : pointer->users()) {
      if (isa<LoadInst>(user) || (isa<StoreInst>(user) && user->getOperand(0) != pointer)) {
        accesses.push_back(cast<Instruction>(user));
      } else if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) {
        if (!seen.insert(user).second) continue;
        SmallVector<const Value*> objects;
        getUnderlyingObjects(user, objects, nullptr, /*MaxLookup=*/0);
        if (objects.size() != 1) return std::nullopt;
        pointers.push_back(user);
      } else if (!isa<ICmpInst>(user)) {
        return std::nullopt;
      }
    }
  }
  return accesses;
}

uint64_t sizeOf(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

// Byte `offset` of a lane's copy is at base + (offset / unit * 32 + lane) * unit.
void interleave(Instruction& access, Value* variable, Value* base, uint64_t unit) {
  IRBuilder<> builder(&access);
  Value* offset =
      builder.CreatePtrDiff(builder.getInt8Ty(), getLoadStorePointerOperand(&access), variable);
  Value* lane = builder.CreateZExt(emitOp(builder, Op::Lane), builder.getInt64Ty());
  IntegerType* unitType = builder.getIntNTy(unit * 8);
  Value* row =
      builder.CreatePtrAdd(base, builder.CreateMul(offset, builder.getInt64(abi::kSimdWidth)));
  Value* first = builder.CreateGEP(unitType, row, lane);
  const auto address = [&](uint64_t piece) {
    return builder.CreateConstGEP1_64(unitType, first, piece * abi::kSimdWidth);
  };

  Type* type = getLoadStoreType(&access);
  IntegerType* exact = builder.getIntNTy(access.getDataLayout().getTypeSizeInBits(type));
  IntegerType* whole = builder.getIntNTy(sizeOf(access) * 8);
  const uint64_t pieces = sizeOf(access) / unit;
  if (pieces == 1) {
    access.setOperand(isa<StoreInst>(access) ? 1 : 0, first);
    setLoadStoreAlignment(&access, Align(unit));
    return;
  }
  if (auto* store = dyn_cast<StoreInst>(&access)) {
    Value* bits =
        builder.CreateZExt(builder.CreateBitOrPointerCast(store->getValueOperand(), exact), whole);
    for (uint64_t i = 0; i < pieces; ++i) {
      builder.CreateStore(builder.CreateTrunc(builder.CreateLShr(bits, i * unit * 8), unitType),
                          address(i));
    }
  } else {
    Value* bits = ConstantInt::get(whole, 0);
    for (uint64_t i = 0; i < pieces; ++i) {
      Value* piece = builder.CreateFreeze(builder.CreateLoad(unitType, address(i)));
      bits =
          builder.CreateOr(builder.CreateShl(builder.CreateZExt(piece, whole), i * unit * 8), bits);
    }
    access.replaceAllUsesWith(
        builder.CreateBitOrPointerCast(builder.CreateTrunc(bits, exact), type));
  }
  access.eraseFromParent();
}

}  // namespace

void unlockIfWorkersOwn(Instruction& instruction) {
  if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return;
  const unsigned space = instruction.getOperand(0)->getType()->getPointerAddressSpace();
  if (space != kGroupSpace && space != kPrivateSpace) return;
  if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    lowerAtomicRMWInst(update);
  } else {
    lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&instruction));
  }
}

uint64_t lowerPrivateMemory(Function& kernel, Value* base) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    if (instruction.isLifetimeStartOrEnd()) {
      instruction.eraseFromParent();
    } else if (auto* variable = dyn_cast<AllocaInst>(&instruction)) {
      variables.push_back(variable);
    }
  }

  uint64_t total = 0;
  for (AllocaInst* variable : variables) {
    const auto bytes = variable->getAllocationSize(kernel.getDataLayout());
    if (!bytes) failInvariant("every variable has a constant size");
    const uint64_t size = alignTo(*bytes, variable->getAlign());
    IRBuilder<> builder(variable);
    Value* block = builder.CreatePtrAdd(base, builder.getInt64(total));
    total += alignTo(size * abi::kSimdWidth, abi::kScratchAlignment);

    Value* own = block;
    if (const auto accesses = accessesOf(*variable)) {
      uint64_t unit = sizeof(uint64_t);
      for (const Instruction* access : *accesses) {
        unit = std::gcd(unit, std::gcd(sizeOf(*access), getLoadStoreAlignment(access).value()));
      }
      for (Instruction* access : *accesses) {
        addRemark(*access, abi::Remark::Kind::SpilledArray);
        interleave(*access, variable, block, unit);
      }
    } else {
      for (User* user : variable->users())
        addRemark(*cast<Instruction>(user), abi::Remark::Kind::SpilledArray);
      Value* lane = builder.CreateZExt(emitOp(builder, Op::Lane), builder.getInt64Ty());
      own = builder.CreatePtrAdd(block, builder.CreateMul(lane, builder.getInt64(size)));
    }
    variable->replaceAllUsesWith(builder.CreateAddrSpaceCast(own, variable->getType()));
    variable->eraseFromParent();
  }
  return total;
}

}  // namespace ingot::compiler
