#include "compiler/nvptx/memory/asynchronous_copy.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InlineAsm.h>

namespace ingot::compiler::nvptx {

using namespace llvm;

void startAsynchronousCopy(IRBuilder<>& builder, Caching caching, Value* destination, Value* source,
                           Value* bytesToRead) {
  SmallVector<Value*, 3> operands{destination, source};
  const bool isPartial = bytesToRead != nullptr;
  if (isPartial) operands.push_back(bytesToRead);
  auto* type = FunctionType::get(builder.getVoidTy(),
                                 map_to_vector(operands, std::mem_fn(&Value::getType)), false);
  const std::string text =
      fmt::format("cp.async.{}.shared.global [$0], [$1], 16{};",
                  caching == Caching::AllLevels ? "ca" : "cg", isPartial ? ", $2" : "");
  builder.CreateCall(
      InlineAsm::get(type, text, isPartial ? "r,l,r,~{memory}" : "r,l,~{memory}", true), operands);
}

}  // namespace ingot::compiler::nvptx
