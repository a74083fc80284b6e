#include "compiler/ir/isolated.hpp"

#include <llvm/Support/ErrorHandling.h>

namespace ingot::compiler {
namespace {

const Host& decideHost(const Host& offered) {
  static const Host decided = [&] {
    llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
      host().abandonIsolatedWork(ErrorKind::Internal, reason);
    });
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) {
      host().abandonIsolatedWork(ErrorKind::OutOfMemory, "memory ran out");
      throw std::bad_alloc();
    });
    return offered;
  }();
  return decided;
}

}  // namespace

void setHost(const Host& host) { decideHost(host); }

const Host& host() { return decideHost({}); }

}  // namespace ingot::compiler
