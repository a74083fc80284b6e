#include "compiler/passes/validation/sites.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/line_tables.hpp"

namespace ingot::compiler {

using namespace llvm;

abi::Site siteAt(const Instruction& instruction, abi::Site::Kind kind) {
  abi::Site described{kind};
  const DISubprogram* callee = nullptr;
  for (const DILocation* place = instruction.getDebugLoc(); place != nullptr;
       place = place->getInlinedAt()) {
    const DISubprogram* function = place->getScope()->getSubprogram();
    if (callee != nullptr && isEntryOf(*function, *callee)) continue;
    described.frames.push_back(
        {place->getFilename().str(), place->getLine(), function->getName().str()});
    callee = function;
  }
  return described;
}

void observeSite(IRBuilderBase& builder, std::vector<abi::Site>& sites, abi::Site site,
                 Value* applies, Value* address, Value* size) {
  const auto wide = [&](Value* value) {
    Type* type = builder.getInt64Ty();
    return value != nullptr ? builder.CreateZExt(value, type) : PoisonValue::get(type);
  };
  Value* slot = PoisonValue::get(builder.getInt32Ty());
  if (site.kind == abi::Site::Kind::Access) slot = builder.getInt32(abi::kBufferSlots);
  emitOp(builder, Op::Observe,
         {builder.getInt32(sites.size()), applies != nullptr ? applies : builder.getTrue(),
          wide(address), wide(size), slot});
  sites.push_back(std::move(site));
}

}  // namespace ingot::compiler
