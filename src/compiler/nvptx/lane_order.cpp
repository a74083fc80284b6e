#include "compiler/nvptx/lane_order.hpp"

#include <llvm/IR/InstIterator.h>

#include <map>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

// It has ldmatrix, and mma for both 16-bit types in both depths.
constexpr uint32_t kFirstWithTensorCores = 80;

constexpr unsigned kLaneBits = 5;

// Where each bit of a lane's number is in its hardware lane's.
constexpr std::array<unsigned, kLaneBits> kHardwareBit{0, 2, 3, 1, 4};

// The bits that move left by each distance.
using BitMoves = std::map<int, uint32_t>;

void addMove(BitMoves& moves, unsigned from, unsigned to) {
  moves[static_cast<int>(to - from)] |= 1U << from;
}

Value* moveBits(IRBuilder<>& builder, Value* value, const BitMoves& moves) {
  Value* result = builder.getInt32(0);
  for (const auto& [distance, bits] : moves) {
    Value* part = builder.CreateAnd(value, bits);
    part = distance < 0 ? builder.CreateLShr(part, -distance) : builder.CreateShl(part, distance);
    result = builder.CreateOr(part, result);
  }
  return result;
}

}  // namespace

LaneOrder chooseLaneOrder(Function& kernel, const abi::Target& target,
                          const abi::Variant& variant) {
  // A scan runs in the hardware's order, and a partial warp is the hardware's first lanes.
  const bool canRenumber = callsTo(kernel, Op::ScanInt).empty() &&
                           callsTo(kernel, Op::ScanFloat).empty() && variant.groupSize &&
                           abi::volume(*variant.groupSize) % abi::kSimdWidth == 0;
  const bool mayGain = target.computeCapability >= kFirstWithTensorCores &&
                       !callsTo(kernel, Op::MatrixMultiply).empty() &&
                       any_of(instructions(kernel), IsaPred<FPExtInst>);
  return canRenumber && mayGain ? LaneOrder::TensorCore : LaneOrder::Plain;
}

unsigned hardwareLane(LaneOrder order, unsigned lane) {
  if (order == LaneOrder::Plain) return lane;
  unsigned moved = 0;
  for (const auto [from, to] : enumerate(kHardwareBit)) moved |= (lane >> from & 1) << to;
  return moved;
}

void renumberCollectives(Function& kernel, LaneOrder order) {
  if (order == LaneOrder::Plain) return;
  BitMoves toHardware;
  for (const auto [from, to] : enumerate(kHardwareBit)) addMove(toHardware, from, to);
  for (CallInst* call : callsTo(kernel, Op::Shuffle)) {
    IRBuilder<> builder(call);
    call->setArgOperand(1, moveBits(builder, call->getArgOperand(1), toHardware));
  }

  BitMoves votes;
  for (const unsigned lane : seq(abi::kSimdWidth)) addMove(votes, hardwareLane(order, lane), lane);
  lowerOp(kernel, Op::Ballot, [&](IRBuilder<>& builder, CallInst& call) {
    return moveBits(builder, emitOp(builder, Op::Ballot, call.getArgOperand(0)), votes);
  });
}

void lowerLanes(Function& kernel, LaneOrder order) {
  BitMoves fromHardware;
  for (const auto [to, from] : enumerate(kHardwareBit)) addMove(fromHardware, from, to);
  lowerOp(kernel, Op::Lane, [&](IRBuilder<>& builder, CallInst&) {
    return order == LaneOrder::Plain ? laneIndex(builder)
                                     : moveBits(builder, threadIndex(builder), fromHardware);
  });
  lowerOp(kernel, Op::SimdGroup, [](IRBuilder<>& builder, CallInst&) {
    return builder.CreateUDiv(threadIndex(builder), builder.getInt32(abi::kSimdWidth));
  });
}

}  // namespace ingot::compiler::nvptx
