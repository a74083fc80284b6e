// The target-neutral IR that the front end writes and every target lowers.
//
// A module has nvptx64's triple and data layout but nothing else of that target. It holds one
// external function, `void @ingot.kernel()`, which is the work of one thread. All that the thread
// needs from outside comes through the calls below; atomics and maths are LLVM's own instructions
// and those of its intrinsics that need no library. A visible function's module has
// `@ingot.function` in the kernel's place, and a library's has its exports.
//
// Library files store such modules, so an operation's name and meaning never change.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/IRBuilder.h>

#include <array>
#include <optional>

#include "abi/reduction.hpp"

namespace ingot::compiler {

inline constexpr llvm::StringLiteral kKernelName = "ingot.kernel";
inline constexpr llvm::StringLiteral kVisibleFunctionName = "ingot.function";

// With a name after it, this declares the visible function that is linked under that name.
inline constexpr llvm::StringLiteral kVisiblePrefix = "ingot.visible.";

// An atomic addition of floats has this metadata if the maths mode lets sums be regrouped.
inline constexpr llvm::StringLiteral kMayReassociate = "ingot.reassociate";

// A function with this attribute is called once for each active lane. Only the CPU's passes add it.
inline constexpr llvm::StringLiteral kRunsOneLane = "ingot-runs-one-lane";

enum AddressSpace : unsigned {
  kThreadSpace = 0,
  kDeviceSpace = 1,  // `device` and `constant`.
  kGroupSpace = 3,
};

// A slot, axis or operation is a constant once the standard library is inlined.
enum class Op {
  Buffer,       // ptr addrspace(1) ingot.buffer(i32 slot)
  GroupMemory,  // ptr addrspace(3) ingot.group_memory(i32 slot)
  Log,          // ptr addrspace(1) ingot.log(): an abi::LogHeader, or null

  ThreadInGroup,      // i32 ingot.thread_in_group(i32 axis)
  GroupInGrid,        // i32 ingot.group_in_grid(i32 axis)
  GroupSize,          // i32 ingot.group_size(i32 axis): smaller at a ragged edge
  DispatchGroupSize,  // i32 ingot.dispatch_group_size(i32 axis)
  GridGroups,         // i32 ingot.grid_groups(i32 axis)
  GridThreads,        // i32 ingot.grid_threads(i32 axis)
  SimdGroup,          // i32 ingot.simdgroup(): a thread's index in its group is this * 32 + lane
  Lane,               // i32 ingot.lane()

  // These are lowered when a kernel is linked, so no target sees them.
  StageOrigin,  // i32 ingot.stage_origin(i32 axis)
  StageSize,    // i32 ingot.stage_size(i32 axis)
  StageIn,      // i32 ingot.stage_in(i32 attribute, i32 component): its bits, in its declared type

  // These are lowered once the kernel's usage is known.
  Texture,         // ptr addrspace(1) ingot.texture(i32 slot): an abi::TextureDescriptor, or null
  Sampler,         // i64 ingot.sampler(i32 slot): an abi::Sampler
  ImageblockSize,  // i32 ingot.imageblock_size(): the width, and the height above it

  // Lowering the operations above makes these, so no file holds them.
  LaunchWord,  // i32 ingot.launch_word(i32 offset in abi::Launch)
  Fault,       // ptr addrspace(1) ingot.fault(): abi::Launch::fault
  Resources,   // ptr addrspace(1) ingot.resources(): abi::Launch::resources
  Validation,  // ptr addrspace(1) ingot.validation(): abi::Launch::validation

  // void ingot.observe(i32 site, i1 applies, i64 address, i64 bytes, i32 slot): one call of an
  // abi::Observer for all the active lanes in which it applies. The slot is as an abi::Footprint's,
  // and is poison unless the site is an access.
  Observe,
  CheckedDevicePointer,  // See checked_pointer.hpp.
  CheckedGroupPointer,

  // void ingot.note(i32 Note, i1 applies, i32, i64, i64): what only the standard library knows, for
  // the checks. It has no effect of its own, and no target sees it.
  Note,
  IsValidated,  // i1 ingot.is_validated(): whether assertions are evaluated
  Unset,        // i8 ingot.unset(): a byte of a variable that nothing has written, for the checks

  // Waits for every live SIMD-group, however few lanes of each call it, and orders all memory.
  Barrier,      // void ingot.barrier()
  SimdBarrier,  // void ingot.simd.barrier()

  // These act on the active lanes: those that reach the call in the same iteration of every loop
  // that encloses it in the source.
  Ballot,       // i32 ingot.simd.ballot(i1)
  Shuffle,      // i32 ingot.simd.shuffle(i32 value, i32 lane): lane modulo 32; an inactive lane
                // gives an unspecified value
  ReduceInt,    // i32 ingot.simd.reduce.i32(i32 Reduction, i32)
  ReduceFloat,  // float ingot.simd.reduce.f32(i32 Reduction, float)
  ScanInt,      // i32 ingot.simd.scan.i32(i32 Reduction, i32): exclusive; Add or Multiply, and in
                // the CPU's own passes any
  ScanFloat,    // float ingot.simd.scan.f32(i32 Reduction, float): exclusive; Add or Multiply
  // {float, float} ingot.simd.matrix_multiply(float a0, a1, b0, b1, c0, c1): a * b + c for 8x8
  // matrices, with all lanes active. Lane l holds row (l>>4&1)*4 + (l>>1&3), and column
  // (l>>3&1)*4 + (l&1)*2 and the next.
  MatrixMultiply,

  // i1 ingot.tile_product(…): all of a threadgroup's threads add a product of matrices in device
  // memory to their sums. It may instead do nothing and give false. See tile_product.hpp.
  TileProduct,

  // i1 ingot.has_vector_lanes(): whether a SIMD-group is vector code, in which a load from one
  // address serves all the lanes.
  HasVectorLanes,

  // The standard library calls a Special function only where the first of these is true.
  HasSpecialFunctions,  // i1 ingot.has_special_functions()
  SpecialExp2,          // float ingot.special.exp2(float), and so on: the hardware's approximation
  SpecialLog2,
  SpecialSin,
  SpecialCos,
  SpecialRsqrt,

  // void ingot.yield(): lets other threads run. Only the CPU's own passes use it.
  Yield,

  // Only the reference executor's code has these. See passes/source_positions.hpp.
  PositionLength,  // i32 ingot.position_length()
  SetPosition,     // void ingot.set_position(i32 index, i32 value): the list then ends there

  // i1 ingot.never(): false, but opaque until a target has worked out which lanes are active.
  Never,
};

enum class Note {
  UnorderedMemory,  // The mem_flags that the barrier after it lacks.
  BadTexelRead,     // These two give the target, offset and bytes of an abi::BadAccess.
  BadTexelWrite,
  LargeTanh,
  Fence,      // The memory_order, mem_flags and thread_scope of the fence after it.
  Assertion,  // It applies if the condition is false, and gives the address of its text.

  // The checks make these for themselves, so no file holds them.
  NonFinite,
  NanFromInfinity,
  SubnormalCompared,
  SubnormalConverted,
  Stored,  // The bits of a number that is stored in shared memory as such, and not in a copy.
  Kept,    // The address of a variable that must stay in memory.
};

using abi::Reduction;

// The operation that `value` calls, if it is a call to one.
std::optional<Op> opOf(const llvm::Value* value);

// Whether `value` is such a note. It may be null.
bool isNote(const llvm::Value* value, Note note);
llvm::CallInst* emitNote(llvm::IRBuilderBase& builder, Note note, llvm::Value* applies,
                         llvm::Value* bits = nullptr);

// Whether `value` calls a function that has kRunsOneLane.
bool runsOneLane(const llvm::Value* value);

// Whether lanes or SIMD-groups meet at the operation, so that it must not move or be copied.
bool isCollective(Op op);

// The operations that give a pointer from abi::Launch, and where in it.
inline constexpr std::array kLaunchPointers{Op::Fault, Op::Log, Op::Resources, Op::Validation};
size_t launchOffsetOf(Op op);

llvm::SmallVector<llvm::CallInst*> callsTo(llvm::Function& function, Op op);

// The call's first operand: its slot, axis or Reduction.
unsigned selectorOf(const llvm::CallInst& call);

// Calls an operation, declaring it if need be.
llvm::CallInst* emitOp(llvm::IRBuilderBase& builder, Op op, llvm::ArrayRef<llvm::Value*> args = {});

// Replaces each call to `op` by what `lower` builds just before it (null for a void operation).
void lowerOp(llvm::Function& function, Op op,
             llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, llvm::CallInst&)> lower);

// Gives each declared operation the attributes that optimisations may rely on.
void setOpAttributes(llvm::Module& module);

// The value that leaves any other unchanged, and one step of the reduction. Both take vectors too.
llvm::Constant* identityOf(Reduction reduction, llvm::Type* type);
llvm::Value* combine(llvm::IRBuilderBase& builder, Reduction reduction, llvm::Value* left,
                     llvm::Value* right);

}  // namespace ingot::compiler
