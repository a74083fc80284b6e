#include "compiler/passes/constant_interpreter.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/intrinsics.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

constexpr unsigned kMaxSteps = 1 << 20;
constexpr unsigned kMaxCallDepth = 128;

// All memory is global variables, whose initialisers are their present contents. Throughout, a null
// Constant means that the code did something with no compile-time meaning.
class Interpreter {
 public:
  explicit Interpreter(Module& module) : module_(module), layout_(module.getDataLayout()) {}

  ~Interpreter() {
    for (GlobalVariable* local : locals_) {
      local->replaceAllUsesWith(PoisonValue::get(local->getType()));
      local->eraseFromParent();
    }
  }

  Constant* call(Function& function, ArrayRef<Constant*> arguments, unsigned depth) {
    if (function.isDeclaration() || depth > kMaxCallDepth) return nullptr;
    DenseMap<const Value*, Constant*> values;
    const auto get = [&](Value* value) {
      return isa<Constant>(value) ? cast<Constant>(value) : values.lookup(value);
    };
    for (auto [parameter, argument] : zip(function.args(), arguments)) {
      values[&parameter] =
          parameter.hasByValAttr() ? copyOf(argument, parameter.getParamByValType()) : argument;
    }
    for (BasicBlock *block = &function.front(), *previous = nullptr; block != nullptr;) {
      SmallVector<Constant*> incoming;
      for (PHINode& phi : block->phis())
        incoming.push_back(get(phi.getIncomingValueForBlock(previous)));
      for (auto [phi, value] : zip(block->phis(), incoming)) values[&phi] = value;

      for (Instruction& instruction : make_range(block->getFirstNonPHIIt(), block->end())) {
        if (++steps_ > kMaxSteps) return nullptr;
        SmallVector<Constant*> operands;
        for (Value* operand : instruction.operands()) operands.push_back(get(operand));
        if (isa<ReturnInst>(instruction)) return operands.empty() ? nothing() : operands[0];
        if (instruction.isTerminator()) {
          previous = std::exchange(block, successor(instruction, operands));
          break;
        }
        Constant* result = execute(instruction, operands, depth);
        if (result == nullptr) return nullptr;
        values[&instruction] = result;
      }
    }
    return nullptr;
  }

 private:
  struct Place {
    GlobalVariable* variable;  // Null if the pointer leads nowhere known.
    int64_t offset;
  };

  Constant* nothing() const { return ConstantTokenNone::get(module_.getContext()); }

  static BasicBlock* successor(Instruction& terminator, ArrayRef<Constant*> operands) {
    auto* branch = dyn_cast<BranchInst>(&terminator);
    if (branch != nullptr && branch->isUnconditional()) return branch->getSuccessor(0);
    auto* condition = operands.empty() ? nullptr : dyn_cast_if_present<ConstantInt>(operands[0]);
    if (condition == nullptr) return nullptr;
    if (branch != nullptr) return branch->getSuccessor(condition->isOne() ? 0 : 1);
    return cast<SwitchInst>(terminator).findCaseValue(condition)->getCaseSuccessor();
  }

  Constant* execute(Instruction& instruction, ArrayRef<Constant*> operands, unsigned depth) {
    if (is_contained(operands, nullptr)) return nullptr;
    if (instruction.isLifetimeStartOrEnd()) return nothing();
    if (auto* local = dyn_cast<AllocaInst>(&instruction))
      return allocate(local->getAllocatedType());
    if (isa<LoadInst>(instruction)) {
      const auto [variable, offset] = placeOf(operands[0]);
      return variable ? read(variable->getInitializer(), offset, instruction.getType()) : nullptr;
    }
    if (isa<StoreInst>(instruction)) {
      return write(operands[1], layout_.getTypeStoreSize(operands[0]->getType()), operands[0], 0);
    }
    if (isa<MemIntrinsic>(instruction)) return fillOrCopy(operands, isa<MemSetInst>(instruction));
    if (isa<CallInst>(instruction)) {
      if (opOf(&instruction) == Op::Note) return nothing();
      if (opOf(&instruction) == Op::HasSpecialFunctions) {
        return ConstantInt::getFalse(module_.getContext());
      }
      auto* callee = dyn_cast<Function>(operands.back());
      if (callee == nullptr) return nullptr;
      if (callee->getIntrinsicID() == Intrinsic::invariant_start) return nothing();
      if (!callee->isIntrinsic()) return call(*callee, operands.drop_back(), depth + 1);
    }
    return ConstantFoldInstOperands(&instruction, operands, layout_);
  }

  GlobalVariable* allocate(Type* type) {
    return locals_.emplace_back(new GlobalVariable(
        module_, type, false, GlobalValue::PrivateLinkage, Constant::getNullValue(type)));
  }

  Constant* copyOf(Constant* pointer, Type* type) {
    const auto [source, offset] = placeOf(pointer);
    GlobalVariable* copy = allocate(type);
    return source && write(copy, layout_.getTypeAllocSize(type), source->getInitializer(), offset)
               ? copy
               : nullptr;
  }

  Constant* fillOrCopy(ArrayRef<Constant*> operands, bool isFill) {
    const auto* length = dyn_cast<ConstantInt>(operands[2]);
    if (length == nullptr) return nullptr;
    if (isFill) {
      const auto* byte = dyn_cast<ConstantInt>(operands[1]);
      if (byte == nullptr) return nullptr;
      const std::vector<uint8_t> bytes(length->getZExtValue(), byte->getZExtValue());
      return write(operands[0], bytes.size(), ConstantDataArray::get(module_.getContext(), bytes),
                   0);
    }
    const auto [source, offset] = placeOf(operands[1]);
    return source ? write(operands[0], length->getZExtValue(), source->getInitializer(), offset)
                  : nullptr;
  }

  Place placeOf(Constant* pointer) const {
    APInt offset(64, 0);
    auto* variable = dyn_cast<GlobalVariable>(
        pointer->stripAndAccumulateConstantOffsets(layout_, offset, /*AllowNonInbounds=*/true));
    return {variable && variable->hasInitializer() ? variable : nullptr, offset.getSExtValue()};
  }

  Constant* read(Constant* contents, int64_t offset, Type* type) const {
    return ConstantFoldLoadFromConst(contents, type, APInt(64, offset, /*isSigned=*/true), layout_);
  }

  Constant* write(Constant* pointer, int64_t length, Constant* source, int64_t sourceOffset) {
    const auto [variable, offset] = placeOf(pointer);
    if (variable == nullptr) return nullptr;
    Constant* contents =
        overwrite(variable->getInitializer(), offset, length, source, sourceOffset);
    if (contents != nullptr) variable->setInitializer(contents);
    return contents;
  }

  // `old` with `length` bytes at `offset`, which may be negative, taken from `source`.
  Constant* overwrite(Constant* old, int64_t offset, int64_t length, Constant* source,
                      int64_t sourceOffset) const {
    Type* type = old->getType();
    const int64_t size = layout_.getTypeStoreSize(type);
    if (offset >= size || offset + length <= 0) return old;
    if (!type->isAggregateType()) {
      const bool isCovered = offset <= 0 && offset + length >= size;
      return isCovered ? read(source, sourceOffset - offset, type) : nullptr;
    }
    auto* record = dyn_cast<StructType>(type);
    SmallVector<Constant*> elements;
    for (unsigned i = 0; Constant* element = old->getAggregateElement(i); ++i) {
      const int64_t start = record ? layout_.getStructLayout(record)->getElementOffset(i)
                                   : layout_.getTypeAllocSize(element->getType()) * i;
      elements.push_back(overwrite(element, offset - start, length, source, sourceOffset));
      if (elements.back() == nullptr) return nullptr;
    }
    return record ? ConstantStruct::get(record, elements)
                  : ConstantArray::get(cast<ArrayType>(type), elements);
  }

  Module& module_;
  const DataLayout& layout_;
  std::vector<GlobalVariable*> locals_;
  unsigned steps_ = 0;
};

}  // namespace

Result<Constant*> interpret(Function& function) {
  if (Constant* result = Interpreter(*function.getParent()).call(function, {}, 0)) return result;
  return fail(ErrorKind::Compile,
              "error: a program scope constant cannot be computed at compile time: its initialiser "
              "does something undefined, depends on the thread, or takes more than {} steps\n",
              kMaxSteps);
}

}  // namespace ingot::compiler
