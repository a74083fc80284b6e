#include "compiler/nvptx/memory/runs.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "abi/limits.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/passes/usage.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr int64_t kWordBytes = 4;
// Each of these costs a test.
constexpr size_t kMostCrossings = 4;
constexpr size_t kMostFamilies = 32;

int64_t bytesOf(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

bool isPlainAccess(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic() &&
         !instruction.isVolatile();
}

// Whether a run may be copied with it, and loads from device memory moved past it.
bool isPassable(const Instruction& instruction) {
  if (isPlainAccess(instruction))
    return !mayBeDeviceMemory(getLoadStorePointerOperand(&instruction));
  if (instruction.isLifetimeStartOrEnd()) return true;
  const auto* call = dyn_cast<CallInst>(&instruction);
  return !isa<PHINode, AllocaInst>(instruction) && !instruction.isTerminator() &&
         !instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects() &&
         (call == nullptr || !call->isConvergent());
}

// It is a copy of something whose type promises nothing, which would go byte by byte.
bool isLooseCopy(const Instruction& access) {
  return std::cmp_less_equal(kWordBytes * getLoadStoreAlignment(&access).value(), bytesOf(access));
}

bool canBePart(const Access& access, int64_t start) {
  const uint64_t bits = getLoadStoreType(access.instruction)->getPrimitiveSizeInBits();
  return std::cmp_equal(bits, 8 * access.bytes) &&
         (access.bytes <= 2 || access.bytes % kWordBytes == 0) &&
         (access.offset - start) % std::min(access.bytes, kWordBytes) == 0;
}

// The first of `sorted` that fill so many bytes. Two stores must not overlap.
ArrayRef<Access> covering(ArrayRef<Access> sorted, int64_t bytes, bool isStore) {
  const int64_t start = sorted.front().offset;
  int64_t end = start;
  const auto parts = sorted.take_while([&](const Access& access) {
    if (access.offset > end || (isStore && access.offset < end) ||
        access.offset + access.bytes > start + bytes || !canBePart(access, start))
      return false;
    end = std::max(end, access.offset + access.bytes);
    return true;
  });
  return end == start + bytes ? parts : ArrayRef<Access>();
}

// Merging stores moves them to the last one, so no other store may come between.
bool areConsecutiveStores(ArrayRef<Access> parts, const Run& run) {
  const auto [first, last] = std::ranges::minmax(parts, {}, &Access::position);
  size_t between = 0;
  for (const Family& family : run.families) {
    if (!family.isStore) continue;
    between += count_if(family.accesses, [&](const Access& access) {
      return access.position >= first.position && access.position <= last.position;
    });
  }
  return between == parts.size();
}

void findWideAccesses(Family& family, const Run& run, const LikelyAlignment& alignment) {
  SmallVector<Access> sorted = family.accesses;
  std::ranges::sort(sorted, {},
                    [](const Access& each) { return std::pair(each.offset, each.position); });
  for (ArrayRef<Access> rest = sorted; !rest.empty();) {
    const Instruction& first = *rest.front().instruction;
    const bool isLoose = isLooseCopy(first);
    int64_t bytes = alignment.of(getLoadStorePointerOperand(&first)).value();
    if (isLoose)
      bytes = std::max(bytes, std::min<int64_t>(bytesOf(first), abi::kMaxAccessAlignment));
    ArrayRef<Access> parts;
    for (bytes = std::bit_floor<uint64_t>(bytes); bytes > 1; bytes /= 2) {
      parts = covering(rest, bytes, family.isStore);
      if (!parts.empty() && (!family.isStore || areConsecutiveStores(parts, run))) break;
      parts = {};
    }
    if (!parts.empty() && (bytes > rest.front().bytes || isLoose))
      family.wide.push_back({rest.front().offset, bytes, to_vector(parts)});
    rest = rest.drop_front(std::max<size_t>(parts.size(), 1));
  }
}

class RunFinder {
 public:
  RunFinder(BasicBlock& block, const LikelyAlignment& alignment, int64_t mostBytes)
      : alignment_(alignment), mostBytes_(mostBytes) {
    for (Instruction& instruction : block) {
      if (!isPlainAccess(instruction) || getLoadStoreAddressSpace(&instruction) != kDeviceSpace)
        continue;
      AddressTerms terms = termsOf(getLoadStorePointerOperand(&instruction), block.getDataLayout());
      ++kinCounts_[terms.key];
      terms_[&instruction] = std::move(terms);
    }
    for (Instruction& instruction : block) visit(instruction);
  }

  std::vector<Run> runs;

 private:
  void visit(Instruction& instruction) {
    if (const auto found = terms_.find(&instruction); found != terms_.end()) {
      const AddressTerms& terms = found->second;
      if (isArgument(instruction, terms) || add(instruction, terms)) return;
      finish();
      add(instruction, terms);
    } else if (!isPassable(instruction)) {
      finish();
    } else if (run_.first != nullptr && (instruction.mayReadOrWriteMemory() ||
                                         any_of(instruction.operand_values(),
                                                [&](Value* v) { return late_.contains(v); }))) {
      late_.insert(&instruction);
    }
  }

  bool isArgument(const Instruction& access, const AddressTerms& terms) const {
    return access.hasMetadata(LLVMContext::MD_invariant_load) && terms.key.scales.empty() &&
           !isa<PHINode>(terms.key.base) && !late_.contains(getLoadStorePointerOperand(&access));
  }

  bool hasStores() const { return any_of(run_.families, std::mem_fn(&Family::isStore)); }

  // Returns false if it has to start another run.
  bool add(Instruction& instruction, const AddressTerms& terms) {
    const bool isStore = isa<StoreInst>(instruction);
    Value* pointer = getLoadStorePointerOperand(&instruction);
    if (late_.contains(pointer)) {
      // A lookup in a table just stays where it is.
      if (isStore || hasStores() || kinCounts_[terms.key] > 1 || isLooseCopy(instruction))
        return false;
      late_.insert(&instruction);
      return true;
    }
    if (run_.first != nullptr && bytes_ + bytesOf(instruction) > mostBytes_) return false;
    const size_t index =
        find_if(run_.families,
                [&](const Family& family) {
                  return family.isStore == isStore && family.terms.key == terms.key;
                }) -
        run_.families.begin();
    if (index == kMostFamilies || (!isStore && !cross(instruction, terms, index))) return false;
    if (index == run_.families.size()) run_.families.push_back({terms, pointer, isStore});
    Family& family = run_.families[index];
    family.accesses.push_back(
        {&instruction, terms.offset - family.terms.offset, bytesOf(instruction), position_++});
    for (const auto& [value, constant] : terms.assumed) {
      auto& [least, most] = run_.assumed[value];
      least = std::min(least, constant);
      most = std::max(most, constant);
    }
    bytes_ += bytesOf(instruction);
    if (run_.first == nullptr) run_.first = &instruction;
    run_.last = &instruction;
    late_.insert(&instruction);
    return true;
  }

  // Lets a load pass the run's stores. Within one buffer a lane may be reading what another stored.
  bool cross(const Instruction& load, const AddressTerms& terms, size_t family) {
    if (load.hasMetadata(LLVMContext::MD_invariant_load)) return true;
    auto crossings = run_.crossings;
    for (const auto [index, stores] : enumerate(run_.families)) {
      if (!stores.isStore) continue;
      if (stores.terms.key == terms.key) {
        const Family one{.accesses = {{nullptr, 0, bytesOf(load), position_}}};
        if (!crossesSafelyInPlace(stores, one, terms.offset - stores.terms.offset)) return false;
      } else if (getUnderlyingObjectAggressive(stores.leader) ==
                 getUnderlyingObjectAggressive(terms.key.base)) {
        return false;
      } else if (!is_contained(crossings, std::pair(index, family))) {
        crossings.emplace_back(index, family);
      }
    }
    if (crossings.size() > kMostCrossings) return false;
    run_.crossings = std::move(crossings);
    return true;
  }

  void finish() {
    for (Family& family : run_.families) findWideAccesses(family, run_, alignment_);
    if (any_of(run_.families, [](const Family& family) { return !family.wide.empty(); }))
      runs.push_back(std::move(run_));
    run_ = {};
    late_.clear();
    bytes_ = 0;
  }

  const LikelyAlignment& alignment_;
  int64_t mostBytes_;
  DenseMap<const Instruction*, AddressTerms> terms_;
  std::map<AddressTerms::Key, unsigned> kinCounts_;
  Run run_;
  DenseSet<const Value*> late_;  // What cannot be computed before the run.
  int64_t bytes_ = 0;
  unsigned position_ = 0;
};

}  // namespace

bool crossesSafelyInPlace(const Family& stores, const Family& loads, int64_t leaderDistance) {
  return none_of(stores.accesses, [&](const Access& store) {
    return any_of(loads.accesses, [&](const Access& load) {
      const int64_t start = leaderDistance + load.offset;
      return store.position < load.position && start < store.offset + store.bytes &&
             store.offset < start + load.bytes;
    });
  });
}

std::vector<Run> findRuns(BasicBlock& block, const LikelyAlignment& alignment, int64_t mostBytes) {
  return RunFinder(block, alignment, mostBytes).runs;
}

}  // namespace ingot::compiler::nvptx
