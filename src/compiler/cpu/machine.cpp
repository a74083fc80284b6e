#include "compiler/cpu/machine.hpp"

#include <llvm/ExecutionEngine/Orc/Debugging/DebuggerSupport.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>

#include <atomic>

#include "compiler/cpu/arm64/features.hpp"
#include "compiler/cpu/host.hpp"
#include "compiler/cpu/remarks.hpp"
#include "compiler/cpu/source_map.hpp"
#include "compiler/ir/pass_runner.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

auto failure(llvm::Error error) {
  return fail(ErrorKind::Internal, "cannot make code for this CPU: {}", toString(std::move(error)));
}

// CodeGenPrepare starts a function again after most changes, unless it takes the function for huge.
// Scheduling after allocation takes a fifth of the time, for processors that reorder anyway.
// This copy of LLVM is Ingot's alone, and so are its options.
bool setOptions() {
  const std::array arguments{"ingot", "-cgpp-huge-func=100", "-disable-post-ra"};
  return cl::ParseCommandLineOptions(arguments.size(), arguments.data(), "", &nulls());
}

Result<orc::JITTargetMachineBuilder> describeHost() {
  static const bool hasOptions [[maybe_unused]] = setOptions();
  static const bool missing = InitializeNativeTarget() || InitializeNativeTargetAsmPrinter();
  if (missing) return fail(ErrorKind::Unsupported, "LLVM has no code generator for this CPU");
  auto host = orc::JITTargetMachineBuilder::detectHost();
  if (!host) return failure(host.takeError());
  if (host->getTargetTriple().isAArch64()) host->addFeatures(arm64Features());
  host->setRelocationModel(Reloc::PIC_).setCodeModel(CodeModel::Small);
  return std::move(*host);
}

// Constants go in with the code. With one protection for all, Linux joins the pages of neighbouring
// kernels into one mapping, of which it allows a process only so many.
class OneSegment final : public orc::LinkGraphLinkingLayer::Plugin {
 public:
  void modifyPassConfig(orc::MaterializationResponsibility& /*unused*/,
                        jitlink::LinkGraph& /*unused*/,
                        jitlink::PassConfiguration& passes) override {
    passes.PostPrunePasses.emplace_back([](jitlink::LinkGraph& graph) {
      for (jitlink::Section& section : graph.sections()) {
        if (section.getMemProt() == orc::MemProt::Read)
          section.setMemProt(orc::MemProt::Read | orc::MemProt::Exec);
      }
      return llvm::Error::success();
    });
  }

  llvm::Error notifyFailed(orc::MaterializationResponsibility& /*unused*/) override {
    return llvm::Error::success();
  }
  llvm::Error notifyRemovingResources(orc::JITDylib& /*unused*/,
                                      orc::ResourceKey /*unused*/) override {
    return llvm::Error::success();
  }
  void notifyTransferringResources(orc::JITDylib& /*unused*/, orc::ResourceKey /*unused*/,
                                   orc::ResourceKey /*unused*/) override {}
};

// It is never destroyed, because other threads may still be running its code at exit.
Result<orc::LLJIT*> makeLinker(bool tellsDebugger) {
  INGOT_LET(host, describeHost());
  auto made = orc::LLJITBuilder()
                  .setJITTargetMachineBuilder(host)
                  .setPlatformSetUp(orc::setUpInactivePlatform)
                  .create();
  if (!made) return failure(made.takeError());
  cast<orc::ObjectLinkingLayer>((*made)->getObjLinkingLayer())
      .addPlugin(std::make_shared<OneSegment>());
  if (tellsDebugger) {
    if (auto error = orc::enableDebuggerSupport(**made)) return failure(std::move(error));
  }
  return made->release();
}

template <bool kTellsDebugger>
Result<orc::LLJIT*> processLinker() {
  static const Result<orc::LLJIT*> linker = makeLinker(kTellsDebugger);
  return linker;
}

class LinkedCode final : public abi::HostCode {
 public:
  LinkedCode(orc::JITDylib& library, bool isDebugged)
      : library_(library), isDebugged_(isDebugged) {}

  // LLVM never tells a debugger that code has gone, so such code stays.
  ~LinkedCode() override {
    if (!isDebugged_) consumeError(library_.getExecutionSession().removeJITDylib(library_));
  }

  Status link(orc::LLJIT& linker, const abi::Image& image) {
    if (auto error = linker.addObjectFile(library_, MemoryBuffer::getMemBufferCopy(image.code))) {
      return failure(std::move(error));
    }
    auto address = linker.lookup(library_, image.entry);
    if (!address) return failure(address.takeError());
    entry_ = address->toPtr<void*>();
    return {};
  }

  void* entry() const override { return entry_; }

 private:
  orc::JITDylib& library_;
  bool isDebugged_;
  void* entry_ = nullptr;
};

}  // namespace

Result<std::unique_ptr<TargetMachine>> retargetToHost(Module& module, CodeGenOptLevel level) {
  INGOT_LET(host, describeHost());
  host.getOptions().TrapUnreachable = true;
  auto machine = host.setCodeGenOptLevel(level).createTargetMachine();
  if (!machine) return failure(machine.takeError());
  module.setTargetTriple((*machine)->getTargetTriple());
  module.setDataLayout((*machine)->createDataLayout());
  for (Function& function : module) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
  }
  return std::move(*machine);
}

Result<abi::Image> emitHostImage(Function& entry, TargetMachine& machine, uint64_t scratchBytes,
                                 CodeGenFileType form) {
  Module& module = *entry.getParent();
  entry.setName("ingot_entry");
  entry.setLinkage(GlobalValue::ExternalLinkage);
  for (Function& function : module) {
    // Refining an estimate turns 1 / sqrt(0) into NaN, and fast math must keep infinities.
    function.addFnAttr("reciprocal-estimates", "none");
    // A large frame must not step over the guard page of its thread's stack.
    function.addFnAttr("probe-stack", "inline-asm");
  }
  dump(module, "host");
  INGOT_TRY(verify(module, "lowering for the CPU"));
  INGOT_LET(code, emitCode(module, machine, form));
  abi::Image image{std::move(code), entry.getName().str(), scratchBytes};
  if (form != CodeGenFileType::ObjectFile) return image;
  dump(module, "host.o", image.code);
  image.sourceMap = readSourceMap(image.code, image.entry);
  image.sourceMap.remarks = remarksOf(module);
  return image;
}

Result<std::unique_ptr<abi::HostCode>> linkIntoHost(const abi::Image& image) {
  static std::atomic<uint64_t> serial;
  INGOT_LET(linker, image.isDebugged ? processLinker<true>() : processLinker<false>());
  auto library = linker->createJITDylib(std::to_string(serial++));
  if (!library) return failure(library.takeError());
  auto code = std::make_unique<LinkedCode>(*library, image.isDebugged);
  INGOT_TRY(code->link(*linker, image));
  return code;
}

}  // namespace ingot::compiler
