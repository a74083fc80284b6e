#include "runtime/programs/kernel_store.hpp"

#include "runtime/programs/archive.hpp"
#include "runtime/programs/compilation.hpp"
#include "runtime/programs/disk_cache.hpp"
#include "support/mutex.hpp"
#include "trace/annotations.hpp"

namespace ingot::runtime {
namespace {

struct VariantLog {
  Mutex mutex;
  std::map<std::string, std::set<abi::Variant>> byKey;
};

// Never destroyed, since a queue may still be asking for code at exit.
VariantLog& variantLog() {
  static auto& log = *new VariantLog;
  return log;
}

// A kernel that is known without specialising its recipe.
class StoredKernel : public abi::Kernel {
 public:
  StoredKernel(const compiler::Compiler& compiler, abi::KernelRecipe recipe, std::string key,
               files::CompiledKernel stored)
      : compiler_(compiler),
        recipe_(std::move(recipe)),
        key_(std::move(key)),
        stored_(std::move(stored)) {}

  const std::string& name() const final { return recipe_.kernel.linkedName(); }
  const abi::KernelUsage& usage() const final { return stored_.usage; }
  uint32_t maxThreadsPerGroup() const final { return stored_.maxThreadsPerGroup; }

  Result<abi::Image> generate(const abi::Variant& variant) const final {
    const trace::Scope scope("generate code for {}", name());
    if (recipe_.target.architecture == abi::Architecture::HostReference) return imageFor({});
    {
      const std::scoped_lock lock(variantLog().mutex);
      variantLog().byKey[key_].insert(variant);
    }
    return imageFor(variant);
  }

  Result<std::unique_ptr<abi::HostCode>> linkIntoHost(const abi::Image& image) const final {
    return compiler_.linkIntoHost(image);
  }

 protected:
  virtual Result<abi::Image> imageFor(const abi::Variant& variant) const = 0;

  const compiler::Compiler& compiler_;
  const abi::KernelRecipe recipe_;
  const std::string key_;
  const files::CompiledKernel stored_;
};

// It never compiles.
class ArchivedKernel final : public StoredKernel {
 public:
  using StoredKernel::StoredKernel;

 private:
  Result<abi::Image> imageFor(const abi::Variant& variant) const override {
    return stored_.images.at(stored_.images.contains(variant) ? variant : abi::Variant{});
  }
};

// The cache has one entry for the kernel, with no images, and one for each variant. So no entry is
// ever amended, and processes need no locks.
class CachedKernel final : public StoredKernel {
 public:
  static Result<std::shared_ptr<const abi::Kernel>> build(const compiler::Compiler& compiler,
                                                          const abi::KernelRecipe& recipe,
                                                          const std::string& key) {
    INGOT_LET(config, Config::read());
    DiskCache cache(config);
    std::shared_ptr<const abi::Kernel> specialized;
    auto summary = cache.find(key);
    if (!summary) {
      INGOT_LET(kernel, compiler.specialize(recipe));
      specialized = std::move(kernel);
      summary = {specialized->usage(), specialized->maxThreadsPerGroup()};
      cache.store(key, *summary);
    }
    auto kernel = std::make_shared<CachedKernel>(compiler, recipe, key, std::move(*summary));
    kernel->cache_ = std::move(cache);
    kernel->specialized_ = std::move(specialized);
    return kernel;
  }

  using StoredKernel::StoredKernel;

 private:
  Result<abi::Image> imageFor(const abi::Variant& variant) const override {
    const std::string key = files::keyOf(key_, variant);
    if (auto found = cache_->find(key); found && found->images.contains(variant))
      return std::move(found->images[variant]);
    INGOT_LET(kernel, specialize());
    INGOT_LET(image, kernel->generate(variant));
    cache_->store(key, {stored_.usage, stored_.maxThreadsPerGroup, {{variant, image}}});
    return std::move(image);
  }

  Result<std::shared_ptr<const abi::Kernel>> specialize() const {
    const std::scoped_lock lock(mutex_);
    if (!specialized_) {
      INGOT_LET(kernel, compiler_.specialize(recipe_));
      specialized_ = std::move(kernel);
    }
    return specialized_;
  }

  std::optional<DiskCache> cache_;
  mutable Mutex mutex_;
  mutable std::shared_ptr<const abi::Kernel> specialized_;  // Null until a miss needs it.
};

std::string explainMiss(const std::string& name, const abi::CodeGenerator& wanted,
                        const ArchiveLookup& lookup) {
  std::string reason;
  for (const auto& archive : lookup.archives) {
    for (const abi::CodeGenerator& found : archive->generatorsOf(name)) {
      if (found.build != wanted.build) {
        reason = ": one of that name was made by another build of Ingot";
      } else if (found.processor != wanted.processor || found.features != wanted.features) {
        reason = fmt::format(": one of that name was made for another device ({}; this is {})",
                             found.processor, wanted.processor);
      } else {
        return ": one of that name has other code, constants or pipeline options";
      }
    }
  }
  return reason;
}

}  // namespace

Result<std::shared_ptr<const abi::Kernel>> buildKernel(const abi::KernelRecipe& recipe,
                                                       const ArchiveLookup& lookup) {
  const trace::Scope scope("build pipeline {}", recipe.kernel.linkedName());
  INGOT_LET(compiler, theCompiler());
  const abi::CodeGenerator generator = compiler->generatorFor(recipe.target);
  const std::string key = files::keyOf(recipe, generator);
  for (const auto& archive : lookup.archives) {
    INGOT_LET(found, archive->find(key));
    if (found) return std::make_shared<ArchivedKernel>(*compiler, recipe, key, std::move(*found));
  }
  if (!lookup.failOnMiss) return CachedKernel::build(*compiler, recipe, key);
  const std::string& name = recipe.kernel.linkedName();
  return fail(ErrorKind::NotFound, "no binary archive holds kernel {}{}", name,
              explainMiss(name, generator, lookup));
}

Status checkArchived(const abi::SpecializedFunction& function, const ArchiveLookup& lookup) {
  if (!lookup.failOnMiss) return {};
  for (const auto& archive : lookup.archives) {
    if (archive->holdsFunction(function)) return {};
  }
  return fail(ErrorKind::NotFound, "no binary archive holds function {}", function.linkedName());
}

std::set<abi::Variant> variantsInUse(const std::string& key) {
  const std::scoped_lock lock(variantLog().mutex);
  return variantLog().byKey[key];
}

}  // namespace ingot::runtime
