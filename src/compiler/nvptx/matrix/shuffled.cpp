#include "compiler/nvptx/matrix/shuffled.hpp"

#include <map>
#include <tuple>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr unsigned kSize = 8;

// The bits of a lane's index that give its row, and its pair of columns.
constexpr unsigned kRowBits = 0b10110;
constexpr unsigned kColumnBits = 0b01001;

constexpr unsigned laneBitsOfRow(unsigned row) { return (row & 4) << 2 | (row & 3) << 1; }
constexpr unsigned laneBitsOfColumn(unsigned column) {
  return (column & 4) << 1 | (column & 2) >> 1;
}

class Gatherer {
 public:
  // `value` in the lane that shares this one's `keptBits` and has `otherBits` for the rest.
  Value* read(IRBuilder<>& builder, Value* value, unsigned keptBits, unsigned otherBits) {
    Value*& known = known_[{builder.GetInsertBlock(), value, keptBits, otherBits}];
    if (known == nullptr) {
      Value* kept = builder.CreateAnd(laneIndex(builder), keptBits);
      Value* lane = builder.CreateOr(kept, otherBits);
      known = shuffle(builder, allLanes(builder), value, Source::Lane, lane);
    }
    return known;
  }

 private:
  std::map<std::tuple<BasicBlock*, Value*, unsigned, unsigned>, Value*> known_;
};

}  // namespace

void multiplyByShuffles(Function& kernel) {
  Gatherer gatherer;
  lowerOp(kernel, Op::MatrixMultiply, [&](IRBuilder<>& builder, CallInst& call) {
    Value* result = PoisonValue::get(call.getType());
    for (const unsigned element : {0, 1}) {
      Value* sum = call.getArgOperand(4 + element);
      for (unsigned k = 0; k < kSize; ++k) {
        Value* a = gatherer.read(builder, call.getArgOperand(k % 2), kRowBits, laneBitsOfColumn(k));
        Value* b =
            gatherer.read(builder, call.getArgOperand(2 + element), kColumnBits, laneBitsOfRow(k));
        sum = builder.CreateFMA(a, b, sum);
      }
      result = builder.CreateInsertValue(result, sum, element);
    }
    return result;
  });
}

}  // namespace ingot::compiler::nvptx
