#include "compiler/ir/intrinsics.hpp"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <array>

#include "abi/launch.hpp"
#include "compiler/ir/invariants.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

enum class Returns { Void, Bool, Byte, Int, Long, Float, FloatPair, DevicePointer, GroupPointer };
enum class Effect { Pure, Opaque, LaneExchange, Synchronization };

struct OpInfo {
  StringLiteral name;
  Returns returns;
  Effect effect = Effect::Pure;
  unsigned limit = 0;  // If not 0, the result is less than this.
};

constexpr unsigned kMaxThreads = abi::kMaxThreadsPerGroup;

// In the order of Op.
constexpr auto kOps = std::to_array<OpInfo>({
    {"ingot.buffer", Returns::DevicePointer},
    {"ingot.group_memory", Returns::GroupPointer},
    {"ingot.log", Returns::DevicePointer},
    {"ingot.thread_in_group", Returns::Int, Effect::Pure, kMaxThreads},
    {"ingot.group_in_grid", Returns::Int},
    {"ingot.group_size", Returns::Int, Effect::Pure, kMaxThreads + 1},
    {"ingot.dispatch_group_size", Returns::Int, Effect::Pure, kMaxThreads + 1},
    {"ingot.grid_groups", Returns::Int},
    {"ingot.grid_threads", Returns::Int},
    {"ingot.simdgroup", Returns::Int, Effect::Pure, kMaxThreads / abi::kSimdWidth},
    {"ingot.lane", Returns::Int, Effect::Pure, abi::kSimdWidth},
    {"ingot.stage_origin", Returns::Int},
    {"ingot.stage_size", Returns::Int},
    {"ingot.stage_in", Returns::Int},
    {"ingot.texture", Returns::DevicePointer},
    {"ingot.sampler", Returns::Long},
    {"ingot.imageblock_size", Returns::Int},
    {"ingot.launch_word", Returns::Int},
    {"ingot.fault", Returns::DevicePointer},
    {"ingot.resources", Returns::DevicePointer},
    {"ingot.validation", Returns::DevicePointer},
    {"ingot.observe", Returns::Void, Effect::Opaque},
    {"ingot.checked_device_pointer", Returns::DevicePointer, Effect::Opaque},
    {"ingot.checked_group_pointer", Returns::GroupPointer, Effect::Opaque},
    {"ingot.note", Returns::Void, Effect::Opaque},
    {"ingot.is_validated", Returns::Bool},
    {"ingot.unset", Returns::Byte},
    {"ingot.barrier", Returns::Void, Effect::Synchronization},
    {"ingot.simd.barrier", Returns::Void, Effect::Synchronization},
    {"ingot.simd.ballot", Returns::Int, Effect::LaneExchange},
    {"ingot.simd.shuffle", Returns::Int, Effect::LaneExchange},
    {"ingot.simd.reduce.i32", Returns::Int, Effect::LaneExchange},
    {"ingot.simd.reduce.f32", Returns::Float, Effect::LaneExchange},
    {"ingot.simd.scan.i32", Returns::Int, Effect::LaneExchange},
    {"ingot.simd.scan.f32", Returns::Float, Effect::LaneExchange},
    {"ingot.simd.matrix_multiply", Returns::FloatPair, Effect::LaneExchange},
    {"ingot.tile_product", Returns::Bool, Effect::Synchronization},
    {"ingot.has_vector_lanes", Returns::Bool},
    {"ingot.has_special_functions", Returns::Bool},
    {"ingot.special.exp2", Returns::Float},
    {"ingot.special.log2", Returns::Float},
    {"ingot.special.sin", Returns::Float},
    {"ingot.special.cos", Returns::Float},
    {"ingot.special.rsqrt", Returns::Float},
    {"ingot.yield", Returns::Void, Effect::Synchronization},
    {"ingot.position_length", Returns::Int, Effect::Opaque},
    {"ingot.set_position", Returns::Void, Effect::Opaque},
    {"ingot.never", Returns::Bool, Effect::Opaque},
});
static_assert(kOps.size() == static_cast<size_t>(Op::Never) + 1);

const OpInfo& infoOf(Op op) { return kOps[static_cast<size_t>(op)]; }

std::optional<Op> opNamed(StringRef name) {
  if (!name.starts_with("ingot.")) return std::nullopt;
  const auto* found = find_if(kOps, [&](const OpInfo& info) { return info.name == name; });
  if (found == kOps.end()) return std::nullopt;
  return static_cast<Op>(found - kOps.begin());
}

Type* typeOf(Returns returns, IRBuilderBase& builder) {
  switch (returns) {
    case Returns::Void: return builder.getVoidTy();
    case Returns::Bool: return builder.getInt1Ty();
    case Returns::Byte: return builder.getInt8Ty();
    case Returns::Int: return builder.getInt32Ty();
    case Returns::Long: return builder.getInt64Ty();
    case Returns::Float: return builder.getFloatTy();
    case Returns::FloatPair: return StructType::get(builder.getFloatTy(), builder.getFloatTy());
    case Returns::DevicePointer: return builder.getPtrTy(kDeviceSpace);
    case Returns::GroupPointer: return builder.getPtrTy(kGroupSpace);
  }
  failInvariant("every return type is handled");
}

void setAttributes(Function& function, Op op) {
  const OpInfo& info = infoOf(op);
  function.setAttributes({});
  function.setDoesNotThrow();
  function.setWillReturn();
  if (isCollective(op)) function.setConvergent();
  if (info.effect == Effect::Pure) {
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
  } else if (info.effect != Effect::Synchronization) {
    // The result depends on who else is there, so equal calls must not be merged.
    function.setOnlyAccessesInaccessibleMemory();
    function.addFnAttr(Attribute::NoMerge);
  }
  if (info.limit != 0) function.addRangeRetAttr({APInt(32, 0), APInt(32, info.limit)});
}

}  // namespace

std::optional<Op> opOf(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr ? opNamed(callee->getName()) : std::nullopt;
}

bool isNote(const Value* value, Note note) {
  return value != nullptr && opOf(value) == Op::Note &&
         static_cast<Note>(selectorOf(*cast<CallInst>(value))) == note;
}

CallInst* emitNote(IRBuilderBase& builder, Note note, Value* applies, Value* bits) {
  return emitOp(builder, Op::Note,
                {builder.getInt32(static_cast<uint32_t>(note)), applies, builder.getInt32(0),
                 bits != nullptr ? bits : builder.getInt64(0), builder.getInt64(0)});
}

bool runsOneLane(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  return call != nullptr && call->hasFnAttr(kRunsOneLane);
}

bool isCollective(Op op) {
  const Effect effect = infoOf(op).effect;
  return effect == Effect::LaneExchange || effect == Effect::Synchronization;
}

size_t launchOffsetOf(Op op) {
  switch (op) {
    case Op::Fault: return offsetof(abi::Launch, fault);
    case Op::Log: return offsetof(abi::Launch, log);
    case Op::Resources: return offsetof(abi::Launch, resources);
    case Op::Validation: return offsetof(abi::Launch, validation);
    default: failInvariant("the operation is one of kLaunchPointers");
  }
}

SmallVector<CallInst*> callsTo(Function& function, Op op) {
  SmallVector<CallInst*> calls;
  const Function* callee = function.getParent()->getFunction(infoOf(op).name);
  if (callee == nullptr || callee->use_empty()) return calls;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && call->getCalledFunction() == callee) calls.push_back(call);
  }
  return calls;
}

unsigned selectorOf(const CallInst& call) {
  return cast<ConstantInt>(call.getArgOperand(0))->getZExtValue();
}

CallInst* emitOp(IRBuilderBase& builder, Op op, ArrayRef<Value*> args) {
  Module& module = *builder.GetInsertBlock()->getModule();
  const OpInfo& info = infoOf(op);
  Function* callee = module.getFunction(info.name);
  if (callee == nullptr) {
    SmallVector<Type*> parameters;
    for (const Value* arg : args) parameters.push_back(arg->getType());
    auto* type = FunctionType::get(typeOf(info.returns, builder), parameters, false);
    callee = Function::Create(type, GlobalValue::ExternalLinkage, info.name, module);
    setAttributes(*callee, op);
  }
  return builder.CreateCall(callee, args);
}

void lowerOp(Function& function, Op op, function_ref<Value*(IRBuilder<>&, CallInst&)> lower) {
  for (CallInst* call : callsTo(function, op)) {
    IRBuilder<> builder(call);
    if (Value* result = lower(builder, *call)) call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

void setOpAttributes(Module& module) {
  for (Function& function : module) {
    const auto op = opNamed(function.getName());
    if (!op) continue;
    setAttributes(function, *op);
    for (User* user : function.users()) {
      if (auto* call = dyn_cast<CallInst>(user)) call->setAttributes({});
    }
  }
}

Constant* identityOf(Reduction reduction, Type* type) {
  if (type->isFPOrFPVectorTy()) {
    switch (reduction) {
      case Reduction::Add: return ConstantFP::getZero(type);
      case Reduction::Multiply: return ConstantFP::get(type, 1.0);
      default: return ConstantFP::getQNaN(type);
    }
  }
  const unsigned bits = type->getScalarSizeInBits();
  switch (reduction) {
    case Reduction::Multiply: return ConstantInt::get(type, 1);
    case Reduction::Min: return ConstantInt::get(type, APInt::getSignedMaxValue(bits));
    case Reduction::Max: return ConstantInt::get(type, APInt::getSignedMinValue(bits));
    case Reduction::UnsignedMin:
    case Reduction::And: return Constant::getAllOnesValue(type);
    default: return Constant::getNullValue(type);
  }
}

Value* combine(IRBuilderBase& builder, Reduction reduction, Value* left, Value* right) {
  const bool isFloat = left->getType()->isFPOrFPVectorTy();
  const auto call = [&](Intrinsic::ID id) {
    return builder.CreateBinaryIntrinsic(id, left, right);
  };
  switch (reduction) {
    case Reduction::Add:
      return builder.CreateBinOp(isFloat ? Instruction::FAdd : Instruction::Add, left, right);
    case Reduction::Multiply:
      return builder.CreateBinOp(isFloat ? Instruction::FMul : Instruction::Mul, left, right);
    case Reduction::Min: return call(isFloat ? Intrinsic::minnum : Intrinsic::smin);
    case Reduction::Max: return call(isFloat ? Intrinsic::maxnum : Intrinsic::smax);
    case Reduction::UnsignedMin: return call(Intrinsic::umin);
    case Reduction::UnsignedMax: return call(Intrinsic::umax);
    case Reduction::And: return builder.CreateAnd(left, right);
    case Reduction::Or: return builder.CreateOr(left, right);
    case Reduction::Xor: return builder.CreateXor(left, right);
  }
  failInvariant("every reduction is handled");
}

}  // namespace ingot::compiler
