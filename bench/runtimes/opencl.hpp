#pragma once

#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "support/result.hpp"

namespace ingot::bench {

inline Status check(cl_int result, std::string_view action) {
  if (result == CL_SUCCESS) return {};
  return fail(ErrorKind::Device, "OpenCL failed to {}: error {}", action, result);
}

inline constexpr const char* kFastestMath = "-cl-fast-relaxed-math";

// PoCL, Intel or Oclgrind.
Result<cl::Device> findOpenCl(std::string_view name);

// One of bench/kernels.
Result<cl::Kernel> buildKernel(const cl::Context& context, std::string_view name,
                               const char* options = kFastestMath);

}  // namespace ingot::bench
