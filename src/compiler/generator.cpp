#include "compiler/generator.hpp"

#include <dlfcn.h>
#include <link.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <set>

#include "compiler/cpu/arm64/features.hpp"
#include "support/math.hpp"

namespace ingot::compiler {
namespace {

// The linker's hash of this library, which holds LLVM and the standard library too.
std::string readBuildId() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&readBuildId), &self);
  const auto* base = static_cast<const char*>(self.dli_fbase);
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(base);
  const auto* segments = reinterpret_cast<const ElfW(Phdr)*>(base + header.e_phoff);
  for (const auto& segment : llvm::ArrayRef(segments, header.e_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    for (size_t at = segment.p_vaddr; at < segment.p_vaddr + segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(base + at);
      at = alignUp(at + sizeof note + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID)
        return llvm::toHex(llvm::StringRef(base + at, note.n_descsz), /*LowerCase=*/true);
      at = alignUp(at + note.n_descsz, segment.p_align);
    }
  }
  llvm::reportFatalInternalError("the compiler was linked without a build id");
}

abi::CodeGenerator describeHost() {
  std::set<std::string> features;
  for (const auto& [name, isPresent] : llvm::sys::getHostCPUFeatures()) {
    if (isPresent) features.insert(name.str());
  }
  if (llvm::Triple(llvm::sys::getProcessTriple()).isAArch64()) {
    for (std::string& feature : arm64Features()) features.insert(std::move(feature));
  }
  return {buildId(), llvm::sys::getHostCPUName().str(), llvm::join(features, ",")};
}

}  // namespace

const std::string& buildId() {
  static const std::string id = readBuildId();
  return id;
}

abi::CodeGenerator describeGenerator(const abi::Target& target) {
  static const abi::CodeGenerator host = describeHost();
  if (target.architecture != abi::Architecture::Ptx) return host;
  return {host.build, fmt::format("sm_{}", target.computeCapability)};
}

}  // namespace ingot::compiler
