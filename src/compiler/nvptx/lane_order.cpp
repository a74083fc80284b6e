#include "compiler/nvptx/lane_order.hpp"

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

LaneOrder chooseLaneOrder(Function& kernel, const abi::Target& target) {
  const bool gains = target.computeCapability >= kFirstWithTensorCores &&
                     !callsTo(kernel, Op::MatrixMultiply).empty();
  return gains ? LaneOrder::TensorCore : LaneOrder::Plain;
}

Value* hardwareLane(IRBuilder<>& builder, LaneOrder order, Value* lane) {
  BitMoves moves;
  for (const auto [from, to] : enumerate(kHardwareBit))
    addMove(moves, from, order == LaneOrder::Plain ? from : to);
  return moveBits(builder, lane, moves);
}

Value* simdLane(IRBuilder<>& builder, LaneOrder order, Value* lane) {
  BitMoves moves;
  for (const auto [to, from] : enumerate(kHardwareBit))
    addMove(moves, order == LaneOrder::Plain ? to : from, to);
  return moveBits(builder, lane, moves);
}

unsigned hardwareLane(LaneOrder order, unsigned lane) {
  if (order == LaneOrder::Plain) return lane;
  unsigned moved = 0;
  for (const auto [from, to] : enumerate(kHardwareBit)) moved |= (lane >> from & 1) << to;
  return moved;
}

void renumberCollectives(Function& kernel, LaneOrder order) {
  if (order == LaneOrder::Plain) return;
  for (CallInst* call : callsTo(kernel, Op::Shuffle)) {
    IRBuilder<> builder(call);
    call->setArgOperand(1, hardwareLane(builder, order, call->getArgOperand(1)));
  }

  BitMoves votes;
  for (const unsigned lane : seq(abi::kSimdWidth)) addMove(votes, hardwareLane(order, lane), lane);
  lowerOp(kernel, Op::Ballot, [&](IRBuilder<>& builder, CallInst& call) {
    return moveBits(builder, emitOp(builder, Op::Ballot, call.getArgOperand(0)), votes);
  });
}

void lowerLanes(Function& kernel, LaneOrder order) {
  lowerOp(kernel, Op::Lane, [&](IRBuilder<>& builder, CallInst&) {
    return simdLane(builder, order, threadIndex(builder));
  });
  lowerOp(kernel, Op::SimdGroup, [](IRBuilder<>& builder, CallInst&) {
    return builder.CreateUDiv(threadIndex(builder), builder.getInt32(abi::kSimdWidth));
  });
}

}  // namespace ingot::compiler::nvptx
