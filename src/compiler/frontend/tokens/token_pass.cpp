#include "compiler/frontend/tokens/token_pass.hpp"

#include "compiler/frontend/tokens/entry_points.hpp"
#include "compiler/frontend/tokens/limits.hpp"

namespace ingot::compiler {

using namespace clang;

namespace {

// What each version of MSL adds to the standard library.
constexpr auto kAdditions = std::to_array<std::pair<uint32_t, llvm::StringLiteral>>({
    {210,
     "command_buffer mad24 max3 median3 min3 mul24 reverse_bits simd_active_threads_mask simd_all "
     "simd_any simd_ballot simd_broadcast_first simd_is_first simd_vote"},
    {230,
     "make_filled_simdgroup_matrix raytracing simdgroup_float8x8 simdgroup_half8x8 simdgroup_load "
     "simdgroup_matrix simdgroup_multiply simdgroup_multiply_accumulate simdgroup_store "
     "visible_function_table"},
    {240,
     "atomic_bool atomic_max_explicit atomic_min_explicit atomic_ulong quad_shuffle_and_fill_down "
     "quad_shuffle_and_fill_up simd_shuffle_and_fill_down simd_shuffle_and_fill_up"},
    {300, "atomic_float mesh mesh_grid_properties topology"},
    {310,
     "MTLIndirectAccelerationStructureInstanceDescriptor MTLResourceID "
     "bfloat bfloat2 bfloat3 bfloat4 nextafter packed_bfloat2 packed_bfloat3 packed_bfloat4 "
     "simdgroup_bfloat8x8"},
    {320,
     "atomic_thread_fence intersection_result_ref log_type log_type_debug log_type_default "
     "log_type_error log_type_fault log_type_info memory_order_seq_cst os_log os_log_default "
     "thread_scope thread_scope_device thread_scope_simdgroup thread_scope_thread "
     "thread_scope_threadgroup"},
    {410, "block_color deinterleave interleave sparse_block_color"},
});

}  // namespace

TokenPass::TokenPass(Preprocessor& preprocessor, uint32_t languageVersion)
    : languageVersion_(languageVersion),
      tokens_(dropRenderingFunctions(preprocessor, lexWithinLimits(preprocessor))),
      threadQualifiers_(findThreadQualifiers(tokens_)) {
  for (const auto rewrite :
       {deferKernelInstantiations, rewriteAttributes, rewriteAddressSpaces, rewriteNumbers}) {
    tokens_ = rewrite(preprocessor, tokens_);
  }
  hideLaterNames(preprocessor.getIdentifierTable());
}

// One precompiled library serves all versions. Clang looks names up by identity, so a twin with the
// same spelling finds only what the source itself declares.
void TokenPass::hideLaterNames(IdentifierTable& identifiers) {
  llvm::SmallDenseMap<const IdentifierInfo*, IdentifierInfo*> hidden;
  for (const auto& [version, names] : kAdditions) {
    if (version <= languageVersion_) continue;
    for (const StringRef name : llvm::split(names, ' '))
      hidden[&identifiers.get(name)] = &twins_.get(name);
  }
  for (Token& token : tokens_) {
    if (token.isNot(tok::identifier)) continue;
    if (IdentifierInfo* twin = hidden.lookup(token.getIdentifierInfo())) {
      token.setIdentifierInfo(twin);
      hidesNames_ = true;
    }
  }
}

}  // namespace ingot::compiler
