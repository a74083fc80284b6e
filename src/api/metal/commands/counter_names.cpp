#include <Metal/MTLCounters.hpp>

namespace MTL {

NS::String* const CounterErrorDomain = MTLSTR("MTLCounterErrorDomain");

NS::String* const CommonCounterSetTimestamp = MTLSTR("timestamp");
NS::String* const CommonCounterSetStageUtilization = MTLSTR("stageutilization");
NS::String* const CommonCounterSetStatistic = MTLSTR("statistic");

NS::String* const CommonCounterTimestamp = MTLSTR("GPUTimestamp");
NS::String* const CommonCounterTessellationInputPatches = MTLSTR("TessellationInputPatches");
NS::String* const CommonCounterVertexInvocations = MTLSTR("VertexInvocations");
NS::String* const CommonCounterPostTessellationVertexInvocations =
    MTLSTR("PostTessellationVertexInvocations");
NS::String* const CommonCounterClipperInvocations = MTLSTR("ClipperInvocations");
NS::String* const CommonCounterClipperPrimitivesOut = MTLSTR("ClipperPrimitivesOut");
NS::String* const CommonCounterFragmentInvocations = MTLSTR("FragmentInvocations");
NS::String* const CommonCounterFragmentsPassed = MTLSTR("FragmentsPassed");
NS::String* const CommonCounterComputeKernelInvocations = MTLSTR("ComputeKernelInvocations");
NS::String* const CommonCounterTotalCycles = MTLSTR("TotalCycles");
NS::String* const CommonCounterVertexCycles = MTLSTR("VertexCycles");
NS::String* const CommonCounterTessellationCycles = MTLSTR("TessellationCycles");
NS::String* const CommonCounterPostTessellationVertexCycles =
    MTLSTR("PostTessellationVertexCycles");
NS::String* const CommonCounterFragmentCycles = MTLSTR("FragmentCycles");
NS::String* const CommonCounterRenderTargetWriteCycles = MTLSTR("RenderTargetWriteCycles");

}  // namespace MTL
