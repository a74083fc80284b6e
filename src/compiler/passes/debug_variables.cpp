#include "compiler/passes/debug_variables.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/line_tables.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

// Adds variables to the start of one function.
class Declarer {
 public:
  explicit Declarer(Function& function)
      : scope_(*function.getSubprogram()),
        describer_(*function.getParent(), /*AllowUnresolved=*/false, scope_.getUnit()),
        builder_(&*function.front().getFirstNonPHIOrDbgOrAlloca()) {
    builder_.SetCurrentDebugLocation({});
  }

  void declarePosition() {
    const auto declareAxes = [&](StringRef name, function_ref<Value*(Value*)> along) {
      Value* position = PoisonValue::get(ArrayType::get(builder_.getInt32Ty(), 3));
      for (const unsigned axis : seq(3U))
        position = builder_.CreateInsertValue(position, along(builder_.getInt32(axis)), axis);
      declare(name, positionType(), position);
    };
    const auto inGroup = [&](Value* axis) { return emitOp(builder_, Op::ThreadInGroup, axis); };
    const auto ofGroup = [&](Value* axis) { return emitOp(builder_, Op::GroupInGrid, axis); };
    declareAxes("thread_position_in_threadgroup", inGroup);
    declareAxes("threadgroup_position_in_grid", ofGroup);
    declareAxes("thread_position_in_grid", [&](Value* axis) {
      Value* size = emitOp(builder_, Op::DispatchGroupSize, axis);
      Value* first = builder_.CreateMul(ofGroup(axis), size);
      return builder_.CreateAdd(first, inGroup(axis));
    });
    declare("thread_index_in_simdgroup", numberType(), emitOp(builder_, Op::Lane));
    declare("simdgroup_index_in_threadgroup", numberType(), emitOp(builder_, Op::SimdGroup));
  }

  // Its address is not known until the kernel runs, so a variable holds that.
  void declareShared(GlobalVariable& variable, const DIGlobalVariable& described) {
    declare(described.getName(), described.getType(), &variable, {dwarf::DW_OP_deref});
  }

 private:
  DIType* numberType() { return describer_.createBasicType("uint", 32, dwarf::DW_ATE_unsigned); }

  DIType* positionType() {
    SmallVector<Metadata*> members;
    for (const char* name : {"x", "y", "z"}) {
      members.push_back(describer_.createMemberType(
          nullptr, name, nullptr, 0, 32, 0, 32 * members.size(), DINode::FlagZero, numberType()));
    }
    return describer_.createStructType(nullptr, "position", nullptr, 0, 96, 0, DINode::FlagZero,
                                       nullptr, describer_.getOrCreateArray(members));
  }

  void declare(StringRef name, DIType* type, Value* value, ArrayRef<uint64_t> steps = {}) {
    AllocaInst* slot = builder_.CreateAlloca(value->getType());
    slot->moveBefore(slot->getParent()->begin());
    builder_.CreateStore(value, slot);
    describer_.insertDeclare(
        slot,
        describer_.createAutoVariable(&scope_, name, scope_.getFile(), scope_.getLine(), type),
        describer_.createExpression(steps),
        DILocation::get(scope_.getContext(), scope_.getLine(), 0, &scope_),
        builder_.GetInsertPoint());
  }

  DISubprogram& scope_;
  DIBuilder describer_;
  IRBuilder<> builder_;
};

void declareSharedVariables(Function& function, Declarer& declarer) {
  for (GlobalVariable& variable : function.getParent()->globals()) {
    if (variable.getAddressSpace() != kGroupSpace) continue;
    SmallVector<DIGlobalVariableExpression*> descriptions;
    variable.getDebugInfo(descriptions);
    for (const DIGlobalVariableExpression* description : descriptions) {
      const auto* scope = dyn_cast<DILocalScope>(description->getVariable()->getScope());
      if (scope != nullptr && scope->getSubprogram() == function.getSubprogram())
        declarer.declareShared(variable, *description->getVariable());
    }
  }
}

// The local variables stand for them.
void forgetSharedGlobals(Module& module) {
  SmallVector<DIGlobalVariableExpression*> shared;
  for (const GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() == kGroupSpace) variable.getDebugInfo(shared);
  }
  for (DICompileUnit* unit : module.debug_compile_units()) {
    SmallVector<Metadata*> others;
    for (DIGlobalVariableExpression* global : unit->getGlobalVariables()) {
      if (!is_contained(shared, global)) others.push_back(global);
    }
    unit->replaceGlobalVariables(MDTuple::get(module.getContext(), others));
  }
}

void keepVariables(Function& function) {
  SmallVector<Value*> addresses;
  for (Instruction& instruction : instructions(function)) {
    for (const DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      if (record.isDbgDeclare() && isa_and_present<AllocaInst, Argument>(record.getAddress()))
        addresses.push_back(record.getAddress());
    }
  }
  for (Value* address : addresses) {
    auto* variable = dyn_cast<AllocaInst>(address);
    IRBuilder<> builder(variable != nullptr ? variable->getNextNode() : &function.front().front());
    builder.SetCurrentDebugLocation({});
    emitNote(builder, Note::Kept, builder.getTrue(),
             builder.CreatePtrToInt(address, builder.getInt64Ty()));
  }
}

// Without -g, a source's unit has only directives for an assembler, which no debugger finds.
void promoteLineTables(Module& module) {
  DIBuilder describer(module);
  DICompileUnit* promoted = nullptr;
  for (const Function& function : module) {
    DISubprogram* described = function.getSubprogram();
    if (described == nullptr || !described->getUnit()->isDebugDirectivesOnly()) continue;
    if (promoted == nullptr) {
      promoted = describer.createCompileUnit(
          dwarf::DW_LANG_C_plus_plus_14, described->getFile(), "Ingot",
          /*isOptimized=*/false, "", 0, "", DICompileUnit::LineTablesOnly);
    }
    described->replaceUnit(promoted);
  }
  if (promoted != nullptr) describer.finalize();
}

DISubprogram& functionOf(const DILocation& place) { return *place.getScope()->getSubprogram(); }

// Clang's places have a column. Those of placeCalls have none, and the inliner's have no line.
bool isGenerated(const DILocation& place) {
  return place.getLine() == 0 ||
         (place.getColumn() == 0 && place.getLine() == functionOf(place).getLine());
}

void hideEntries(Function& kernel) {
  SmallPtrSet<DISubprogram*, 4> entries{kernel.getSubprogram()};
  for (const Instruction& instruction : instructions(kernel)) {
    const DILocation* place = instruction.getDebugLoc();
    for (; place != nullptr && place->getInlinedAt() != nullptr; place = place->getInlinedAt()) {
      const DILocation& call = *place->getInlinedAt();
      if (isGenerated(call) && isEntryOf(functionOf(call), functionOf(*place)))
        entries.insert(&functionOf(call));
    }
  }
  for (DISubprogram* entry : entries) {
    setName(*entry, "ingot_entry");
    entry->setScopeLine(0);
  }
}

// An inlined function has no prologue that a debugger could skip, so its setup joins the call.
// Other generated code loses its line, and so continues the line before it.
void moveSetupToCalls(Function& kernel) {
  SmallPtrSet<const DILocation*, 16> begunCalls;
  SmallVector<Instruction*> firstJumps;
  for (Instruction& instruction : instructions(kernel)) {
    const DILocation* place = instruction.getDebugLoc();
    while (place != nullptr && isGenerated(*place))
      place = begunCalls.contains(place->getInlinedAt()) ? nullptr : place->getInlinedAt();
    instruction.setDebugLoc(place);
    if (place != nullptr && begunCalls.insert(place->getInlinedAt()).second &&
        isa<BranchInst>(instruction))
      firstJumps.push_back(&instruction);
  }
  // Only a jump that is alone in its block is kept. Without it, a function that starts with a loop
  // would seem to be entered in every round.
  for (Instruction* jump : firstJumps) jump->getParent()->splitBasicBlock(jump);
}

}  // namespace

void exposeVariables(Module& module) {
  promoteLineTables(module);
  for (Function& function : module) {
    // A debugger would show the parameters' address spaces as part of the name.
    if (DISubprogram* described = function.getSubprogram()) described->replaceLinkageName(nullptr);
    if (!isUsers(function) ||
        function.getSubprogram()->getUnit()->getEmissionKind() != DICompileUnit::FullDebug)
      continue;
    Declarer declarer(function);
    declarer.declarePosition();
    declareSharedVariables(function, declarer);
    keepVariables(function);
    // Otherwise two variables might share their memory.
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (instruction.isLifetimeStartOrEnd()) instruction.eraseFromParent();
    }
  }
  forgetSharedGlobals(module);
}

void hideGeneratedCode(Function& kernel) {
  if (kernel.getSubprogram() == nullptr) return;
  hideEntries(kernel);
  moveSetupToCalls(kernel);
}

void clearUnusedArguments(Function& kernel, const abi::KernelUsage& usage) {
  const auto clear = [&](Op op, function_ref<bool(unsigned)> isUsed) {
    for (CallInst* call : callsTo(kernel, op)) {
      if (isUsed(call->arg_empty() ? 0 : selectorOf(*call))) continue;
      call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
      call->eraseFromParent();
    }
  };
  clear(Op::Sampler, [&](unsigned slot) { return usage.samplers[slot]; });
  clear(Op::ImageblockSize, [&](unsigned) { return usage.hasResources; });
  clear(Op::Texture, [&](unsigned slot) {
    return std::ranges::count(usage.textures, slot, &abi::TextureUse::slot) != 0;
  });
}

}  // namespace ingot::compiler
