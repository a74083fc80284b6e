// The reference executor's code: the prepared kernel as it stands, with each collective operation
// a call to the back end. It shares as little as it can with the vectoriser that it checks.
#include <llvm/IR/InstIterator.h>

#include "abi/host_entry.hpp"
#include "compiler/cpu/arm64/atomics.hpp"
#include "compiler/cpu/host.hpp"
#include "compiler/cpu/inputs.hpp"
#include "compiler/cpu/machine.hpp"
#include "compiler/cpu/scalar/bfloat.hpp"
#include "compiler/cpu/scalar/waits.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/invariants.hpp"
#include "compiler/ir/pass_runner.hpp"
#include "compiler/passes/division.hpp"
#include "compiler/passes/private_arrays.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

using abi::ReferenceThread;

abi::Collective collectiveOf(Op op) {
  switch (op) {
    case Op::Barrier: return abi::Collective::Barrier;
    case Op::SimdBarrier: return abi::Collective::SimdBarrier;
    case Op::Yield: return abi::Collective::Yield;
    case Op::Ballot: return abi::Collective::Ballot;
    case Op::Shuffle: return abi::Collective::Shuffle;
    case Op::ReduceInt: return abi::Collective::ReduceInt;
    case Op::ReduceFloat: return abi::Collective::ReduceFloat;
    case Op::ScanInt: return abi::Collective::ScanInt;
    case Op::ScanFloat: return abi::Collective::ScanFloat;
    case Op::MatrixMultiply: return abi::Collective::MatrixMultiply;
    default: failInvariant("only a collective operation suspends a thread");
  }
}

Value* word(IRBuilderBase& builder, Value* base, size_t offset, size_t index = 0) {
  return builder.CreatePtrAdd(base, builder.getInt64(offset + index * sizeof(uint32_t)));
}

void suspendAt(CallInst& call, Value* thread, Value* position, Value* length) {
  IRBuilder<> builder(&call);
  const auto set = [&](size_t offset, Value* value, size_t index = 0) {
    builder.CreateStore(value, word(builder, thread, offset, index));
  };
  const auto result = [&](Type* type, size_t index) {
    return builder.CreateLoad(type,
                              word(builder, thread, offsetof(ReferenceThread, results), index));
  };

  set(offsetof(ReferenceThread, collective),
      builder.getInt32(static_cast<uint32_t>(collectiveOf(*opOf(&call)))));
  set(offsetof(ReferenceThread, position), position);
  set(offsetof(ReferenceThread, positionLength), length);
  for (const Use& operand : call.args()) {
    set(offsetof(ReferenceThread, operands),
        builder.CreateZExtOrBitCast(operand, builder.getInt32Ty()), operand.getOperandNo());
  }
  Value* suspend =
      loadField(builder, builder.getPtrTy(), thread, offsetof(ReferenceThread, suspend));
  builder.CreateCall(FunctionType::get(builder.getVoidTy(), {thread->getType()}, false), suspend,
                     thread);

  Type* type = call.getType();
  if (type->isStructTy()) {
    Value* pair = PoisonValue::get(type);
    for (unsigned i = 0; i < 2; ++i) {
      pair = builder.CreateInsertValue(pair, result(builder.getFloatTy(), i), i);
    }
    call.replaceAllUsesWith(pair);
  } else if (!type->isVoidTy()) {
    call.replaceAllUsesWith(result(type, 0));
  }
  call.eraseFromParent();
}

// Keeps the position in a list on the thread's stack, and hands it over at each collective
// operation.
void lowerCollectives(Function& kernel, Value* thread) {
  // Only recursion can go deeper than this, and its last places then share an entry.
  const size_t lastIndex = callsTo(kernel, Op::SetPosition).size();
  IRBuilder<> entry(&kernel.front().front());
  Type* number = entry.getInt32Ty();
  Value* position = entry.CreateAlloca(ArrayType::get(number, lastIndex + 1));
  Value* length = entry.CreateAlloca(number);
  entry.CreateStore(entry.getInt32(0), length);
  lowerOp(kernel, Op::PositionLength,
          [&](IRBuilder<>& builder, CallInst&) { return builder.CreateLoad(number, length); });
  lowerOp(kernel, Op::SetPosition, [&](IRBuilder<>& builder, CallInst& call) {
    Value* index = builder.CreateBinaryIntrinsic(Intrinsic::umin, call.getArgOperand(0),
                                                 builder.getInt32(lastIndex));
    builder.CreateStore(call.getArgOperand(1), builder.CreateGEP(number, position, index));
    builder.CreateStore(builder.CreateAdd(index, builder.getInt32(1)), length);
    return nullptr;
  });
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    const auto op = opOf(&instruction);
    if (!op || !isCollective(*op)) continue;
    IRBuilder<> builder(&instruction);
    // Lanes that poll come before all others, wherever they are.
    Value* used = op == Op::Yield ? builder.getInt32(0)
                                  : static_cast<Value*>(builder.CreateLoad(number, length));
    suspendAt(cast<CallInst>(instruction), thread, position, used);
  }
}

// Unoptimised code gives each variable, and at worst each value, a stack slot of its own.
uint64_t stackBound(const Function& kernel) {
  uint64_t bytes = 0;
  for (const BasicBlock& block : kernel) {
    for (const Instruction& instruction : block) {
      bytes += 16;
      if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
        bytes += *variable->getAllocationSize(kernel.getDataLayout());
      }
    }
  }
  return bytes;
}

}  // namespace

Result<abi::Image> generateReferenceCode(Module& module, CodeGenFileType form, bool isDebugged) {
  INGOT_LET(machine, retargetToHost(module, CodeGenOptLevel::None));
  Function& kernel = addParameters(*module.getFunction(kKernelName), {},
                                   PointerType::getUnqual(module.getContext()));
  lowerInputs(kernel, {});
  Value* thread = kernel.getArg(kInputCount);
  confinePrivateArrays(kernel);
  lowerHostGroupMemory(kernel, {});
  lowerBFloat(kernel);
  runPasses(module, "function(instsimplify)");  // Cancels the casts that lowering leaves.
  makeDivisionTotal(kernel);
  const bool polls = yieldWhilePolling(kernel);
  lowerCollectives(kernel, thread);
  lowerOp(kernel, Op::Lane, [&](IRBuilder<>& builder, CallInst&) {
    return loadField(builder, builder.getInt32Ty(), thread, offsetof(ReferenceThread, lane));
  });
  if (module.getTargetTriple().isAArch64()) orderAtomics(kernel);
  if (isDebugged) kernel.addFnAttr("frame-pointer", "all");
  INGOT_LET(image, emitHostImage(kernel, *machine, stackBound(kernel), form));
  image.polls = polls;
  image.isDebugged = isDebugged;
  return std::move(image);
}

}  // namespace ingot::compiler
