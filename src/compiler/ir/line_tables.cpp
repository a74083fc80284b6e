#include "compiler/ir/line_tables.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/spelling.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

DICompileUnit* makeUnit(DIBuilder& builder, DIFile* file) {
  return builder.createCompileUnit(dwarf::DW_LANG_C_plus_plus_14, file, "Ingot",
                                   /*isOptimized=*/true, "", 0, "",
                                   DICompileUnit::DebugDirectivesOnly);
}

}  // namespace

void placeLike(Function& function, const Function& model) {
  const DISubprogram* place = model.getSubprogram();
  if (place == nullptr) return;
  TempDISubprogram copy = place->clone();
  copy->replaceRetainedNodes({});
  function.setSubprogram(MDNode::replaceWithDistinct(std::move(copy)));
}

bool isEntryOf(const DISubprogram& caller, const DISubprogram& callee) {
  return caller.getLine() == callee.getLine() && caller.getName() == callee.getName();
}

void setName(DISubprogram& function, StringRef name) {
  constexpr unsigned kNameOperand = 2;
  function.replaceOperandWith(kNameOperand, MDString::get(function.getContext(), name));
}

void placeCalls(Module& module) {
  for (Function& function : module) {
    DISubprogram* place = function.getSubprogram();
    if (place == nullptr) continue;
    for (Instruction& instruction : instructions(function)) {
      if (isa<CallInst>(instruction) && !instruction.getDebugLoc())
        instruction.setDebugLoc(DILocation::get(module.getContext(), place->getLine(), 0, place));
    }
  }
}

bool isUsers(const Function& function) {
  return function.getSubprogram() != nullptr && !function.isDeclaration() &&
         function.getName() != kKernelName;
}

void respellFunctions(Module& module) {
  constexpr size_t kLongestName = 80;
  for (const Function& function : module) {
    DISubprogram* place = function.getSubprogram();
    if (place == nullptr || !place->getName().contains('<')) continue;
    std::string name = inMslWords(place->getName().str());
    if (name.size() > kLongestName) name = name.substr(0, name.find('<')) + "<...>";
    setName(*place, name);
  }
}

void dropVariables(Module& module) {
  const auto isFull = [](const DICompileUnit* unit) {
    return unit->getEmissionKind() == DICompileUnit::FullDebug;
  };
  if (none_of(module.debug_compile_units(), isFull)) return;
  stripNonLineTableDebugInfo(module);
  DIFile* file = (*module.debug_compile_units_begin())->getFile();
  module.getNamedMetadata("llvm.dbg.cu")->eraseFromParent();
  DIBuilder builder(module);
  DICompileUnit* unit = makeUnit(builder, file);
  for (const Function& function : module) {
    if (DISubprogram* place = function.getSubprogram()) place->replaceUnit(unit);
  }
  builder.finalize();
}

void flattenLines(Module& module) {
  std::vector<const DILocation*> places;
  const DILocation* any = nullptr;
  for (Function& function : module) {
    for (const Instruction& instruction : instructions(function)) {
      const DILocation* own = instruction.getDebugLoc();
      if (own != nullptr && own->getLine() != 0) any = own;
      places.push_back(any);
    }
  }
  StripDebugInfo(module);
  if (any == nullptr) return;
  const DILocation* first = *find_if(places, [](const auto* place) { return place != nullptr; });

  DIBuilder builder(module);
  DICompileUnit* unit = makeUnit(builder, first->getFile());
  auto next = places.begin();
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    DISubprogram* whole = builder.createFunction(
        unit, module.getModuleIdentifier(), "", first->getFile(), 0,
        builder.createSubroutineType({}), 0, DINode::FlagZero, DISubprogram::SPFlagDefinition);
    function.setSubprogram(whole);
    DenseMap<const DILocation*, DILocation*> flat;
    for (Instruction& instruction : instructions(function)) {
      const DILocation* place = *next != nullptr ? *next : first;
      ++next;
      DILocation*& known = flat[place];
      if (known == nullptr) {
        known = DILocation::get(module.getContext(), place->getLine(), 0,
                                builder.createLexicalBlockFile(whole, place->getFile()));
      }
      instruction.setDebugLoc(known);
    }
  }
  builder.finalize();
}

}  // namespace ingot::compiler
