#include "compiler/passes/validation/observation.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/passes/validation/inactive_lanes.hpp"
#include "compiler/passes/validation/memory_accesses.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

using Kind = abi::Site::Kind;

bool isNote(const Instruction* instruction, Note note) {
  return instruction != nullptr && opOf(instruction) == Op::Note &&
         static_cast<Note>(selectorOf(*cast<CallInst>(instruction))) == note;
}

uint32_t unorderedBy(const Instruction& barrier) {
  const Instruction* note = barrier.getPrevNode();
  if (!isNote(note, Note::UnorderedMemory)) return 0;
  const auto* flags = dyn_cast<ConstantInt>(note->getOperand(2));
  return flags != nullptr ? flags->getZExtValue() : 0;
}

}  // namespace

void observeEvents(Function& kernel, abi::Checks& checks) {
  const auto observe = [&](Instruction& place, Kind kind, Value* applies = nullptr) {
    abi::Site& site = checks.sites.emplace_back(siteAt(place, kind));
    site.unorderedMemory = unorderedBy(place);
    IRBuilder<> builder(&place);
    Value* nothing = PoisonValue::get(builder.getInt64Ty());
    emitOp(builder, Op::Observe,
           {builder.getInt32(checks.sites.size() - 1),
            applies != nullptr ? applies : builder.getTrue(), nothing, nothing});
  };

  for (const auto [user, isUndefined] : traceInactiveLanes(kernel))
    observe(*user, Kind::InactiveLane, isUndefined);
  for (Instruction& instruction : instructions(kernel)) {
    checks.hasFences |= isa<FenceInst>(instruction);
    if (opOf(&instruction) == Op::Barrier) observe(instruction, Kind::Barrier);
    if (opOf(&instruction) == Op::SimdBarrier) observe(instruction, Kind::SimdBarrier);
    if (isa<ReturnInst>(instruction)) observe(instruction, Kind::Exit);
    if (isNote(&instruction, Note::LargeTanh))
      observe(instruction, Kind::LargeTanh, instruction.getOperand(1));
  }
}

}  // namespace ingot::compiler
