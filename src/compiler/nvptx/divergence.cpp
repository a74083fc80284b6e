#include "compiler/nvptx/divergence.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/pass_runner.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

BlockSet blocksBetween(BasicBlock* block, BasicBlock* stop) {
  BlockSet found;
  SmallVector<BasicBlock*> work(successors(block));
  while (!work.empty()) {
    BasicBlock* next = work.pop_back_val();
    if (next != stop && found.insert(next).second) append_range(work, successors(next));
  }
  return found;
}

BlockSet divergentBlocks(Function& kernel, const Uniformity& uniformity) {
  const DominatorTree dominators(kernel);
  const PostDominatorTree postDominators(kernel);
  const LoopInfo loops(dominators);

  BlockSet divergent;
  for (BasicBlock& block : kernel) {
    if (!uniformity.isDivergentBranch(block)) continue;
    // Lanes that come to a block in different iterations of a loop do not meet there.
    for (const DomTreeNode* join = postDominators.getNode(&block)->getIDom();;
         join = join->getIDom()) {
      const BlockSet between = blocksBetween(&block, join->getBlock());
      const Loop* loop = loops.getLoopFor(join->getBlock());
      while (loop != nullptr && !loop->contains(&block)) loop = loop->getParentLoop();
      if (loop == nullptr || !between.contains(loop->getHeader())) {
        divergent.insert_range(between);
        break;
      }
    }
  }
  return divergent;
}

bool needsActiveLanes(const Instruction& instruction) {
  const auto op = opOf(&instruction);
  return op && isCollective(*op) && *op != Op::MatrixMultiply && *op != Op::TileProduct;
}

bool structureIfDivergent(Function& kernel) {
  Module& module = *kernel.getParent();
  runPasses(module, "function(lcssa)");
  const auto hasCollective = [](BasicBlock* block) { return any_of(*block, needsActiveLanes); };
  if (none_of(make_pointer_range(kernel), hasCollective) ||
      none_of(divergentBlocks(kernel, Uniformity(kernel)), hasCollective)) {
    return false;
  }

  runPasses(module, "function(lower-switch)");
  for (BasicBlock& block : kernel) {
    if (!isa<UnreachableInst>(block.getTerminator())) continue;
    block.getTerminator()->eraseFromParent();
    ReturnInst::Create(kernel.getContext(), &block);
  }
  runPasses(module,
            "function(mergereturn,fix-irreducible,loop-simplify,unify-loop-exits,structurizecfg,"
            "loop-simplify,lcssa)");
  return true;
}

}  // namespace ingot::compiler::nvptx
