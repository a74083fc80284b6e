#include "runtime/programs/archive.hpp"

#include "files/disk.hpp"
#include "runtime/programs/compilation.hpp"
#include "runtime/programs/kernel_store.hpp"

namespace ingot::runtime {
namespace {

// It holds for every device and build.
std::string keyOfVisible(const abi::SpecializedFunction& function) {
  return files::keyOf(abi::KernelRecipe{.kernel = function}, abi::CodeGenerator{});
}

}  // namespace

Result<std::shared_ptr<Archive>> Archive::open(const std::string& path) {
  INGOT_LET(bytes, files::readFile(path));
  INGOT_LET(entries, files::naming(path, files::decodeArchive(bytes)));
  auto archive = std::make_shared<Archive>();
  for (files::ArchiveEntry& entry : entries) {
    const std::string key = entry.key;
    archive->entries_[key] = std::move(entry);
  }
  return archive;
}

Status Archive::add(const abi::KernelRecipe& recipe, std::optional<abi::Size3> groupSize) {
  INGOT_LET(compiler, theCompiler());
  files::ArchiveEntry entry{.info = recipe.kernel.code->info,
                            .generator = compiler->generatorFor(recipe.target)};
  entry.info.name = recipe.kernel.linkedName();
  entry.key = files::keyOf(recipe, entry.generator);

  std::set<abi::Variant> variants = variantsInUse(entry.key);
  variants.insert({abi::Variant{}, abi::Variant{groupSize}});
  INGOT_LET(earlier, find(entry.key));
  files::CompiledKernel compiled = std::move(earlier).value_or(files::CompiledKernel{});
  std::erase_if(variants, [&](const auto& variant) { return compiled.images.contains(variant); });
  if (variants.empty()) return {};

  INGOT_LET(kernel, buildKernel(recipe));
  compiled.usage = kernel->usage();
  compiled.maxThreadsPerGroup = kernel->maxThreadsPerGroup();
  for (const abi::Variant& variant : variants) {
    INGOT_LET(image, kernel->generate(variant));
    compiled.images[variant] = std::move(image);
  }
  entry.packedKernel = files::packArchivedKernel(compiled);
  const std::string key = entry.key;
  const std::scoped_lock lock(mutex_);
  entries_[key] = std::move(entry);
  return {};
}

void Archive::addFunction(const abi::SpecializedFunction& function) {
  files::ArchiveEntry entry{.key = keyOfVisible(function), .info = function.code->info};
  entry.info.name = function.linkedName();
  const std::scoped_lock lock(mutex_);
  entries_[entry.key] = entry;
}

bool Archive::holdsFunction(const abi::SpecializedFunction& function) const {
  const std::string key = keyOfVisible(function);
  const std::scoped_lock lock(mutex_);
  return entries_.contains(key);
}

Status Archive::save(const std::string& path) const {
  std::vector<files::ArchiveEntry> entries;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [key, entry] : entries_) entries.push_back(entry);
  }
  const std::string bytes = files::encodeArchive(std::move(entries));
  // A kernel's types may be past the format's limits.
  INGOT_TRY(files::naming("the archive cannot be saved: a reader would find that it",
                          files::decodeArchive(bytes)));
  return files::writeFile(path, bytes);
}

Result<std::optional<files::CompiledKernel>> Archive::find(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return std::nullopt;
  return files::naming("an archive", files::unpackArchivedKernel(found->second.packedKernel));
}

std::vector<abi::CodeGenerator> Archive::generatorsOf(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  std::vector<abi::CodeGenerator> generators;
  for (const auto& [key, entry] : entries_) {
    if (entry.info.name == name) generators.push_back(entry.generator);
  }
  return generators;
}

}  // namespace ingot::runtime
