#include "files/kernel_file.hpp"

#include <bit>

#include "abi/host_entry.hpp"
#include "abi/ptx_entry.hpp"
#include "files/cache_entry_schema.hpp"

namespace ingot::files {
// Inline, so that argument-dependent lookup finds these `fields` and `validate`.
inline namespace {

// Keeps the sums that size a worker's scratch memory in range.
constexpr uint64_t kMaxScratchBytes = uint64_t{1} << 40;

struct ArchiveFile {
  std::vector<ArchiveEntry> entries;
};

// A recipe is only ever written, to be hashed.

void fields(MessageWriter& io, const abi::ConstantValue& constant) {
  const auto& [index, dataType, bytes] = constant;
  inOrder(io, index, dataType, bytes);
}

void fields(MessageWriter& io, const abi::SpecializedFunction& function) {
  const auto& [code, constants, name] = function;
  inOrder(io, code, constants, function.linkedName());
}

void fields(MessageWriter& io, const abi::SpecializedLibrary& library) {
  const auto& [code, constants] = library;
  inOrder(io, code, constants);
}

void fields(MessageWriter& io, const abi::Target& target) {
  const auto& [architecture, computeCapability] = target;
  inOrder(io, architecture, computeCapability);
}

void fields(MessageWriter& io, const abi::StageInputLayout::Attribute& attribute) {
  const auto& [format, buffer, offset] = attribute;
  const auto& [encoding, bits, components] = format;
  inOrder(io, encoding, bits, components, buffer, offset);
}

void fields(MessageWriter& io, const abi::StageBufferLayout& layout) {
  const auto& [axis, isIndexed, stepRate, stride] = layout;
  inOrder(io, axis, isIndexed, stepRate, stride);
}

void fields(MessageWriter& io, const abi::StageInputLayout& layout) {
  const auto& [attributes, buffers, indexBuffer, indexBits] = layout;
  inOrder(io, attributes, buffers, indexBuffer, indexBits);
}

void fields(MessageWriter& io, const abi::KernelRecipe& recipe) {
  const auto& [kernel, target, maxThreadsPerGroup, functions, privateFunctions, libraries,
               maxCallDepth, stageInput, immutableBuffers, validates, isObserved, bufferAlignment,
               findsNan, countsCoverage, isDebugged] = recipe;
  inOrder(io, kernel, target, maxThreadsPerGroup, functions, privateFunctions, libraries,
          maxCallDepth, stageInput, immutableBuffers, validates, isObserved, bufferAlignment,
          findsNan, countsCoverage, isDebugged);
}

void fields(auto& io, Is<abi::CodeGenerator> auto& generator) {
  auto& [build, processor, features] = generator;
  inOrder(io, build, processor, features);
}

void fields(auto& io, Is<abi::TextureUse> auto& use) {
  auto& [slot, isWritten] = use;
  inOrder(io, slot, isWritten);
}

void fields(auto& io, Is<abi::AlignmentNeed> auto& need) {
  auto& [slot, alignment, ofAtomics] = need;
  inOrder(io, slot, alignment, ofAtomics);
}

void fields(auto& io, Is<abi::Site::Frame> auto& frame) {
  auto& [file, line, function] = frame;
  inOrder(io, file, line, function);
}

void fields(auto& io, Is<abi::Site> auto& site) {
  auto& [kind, frames, isWrite, isUpdate, isAtomic, isInGroupMemory, isObserved, bytes, alignment,
         unorderedMemory, acquires, releases, isDeviceWide, text] = site;
  inOrder(io, kind, frames, isWrite, isUpdate, isAtomic, isInGroupMemory, isObserved, bytes,
          alignment, unorderedMemory, acquires, releases, isDeviceWide, text);
}

void fields(auto& io, Is<abi::SourceLine> auto& place) {
  auto& [file, line] = place;
  inOrder(io, file, line);
}

void fields(auto& io, Is<abi::CoveragePoint> auto& point) {
  auto& [kind, site, place, function, column, way] = point;
  inOrder(io, kind, site, place, function, column, way);
}

void fields(auto& io, Is<abi::CheckedVariable> auto& variable) {
  auto& [description, size] = variable;
  inOrder(io, description, size);
}

void fields(auto& io, Is<abi::Checks> auto& checks) {
  auto& [sites, variables, hasFences, coverage] = checks;
  inOrder(io, sites, variables, hasFences, coverage);
}

void fields(auto& io, Is<abi::KernelUsage> auto& usage) {
  auto& [buffers, writtenBuffers, groupMemorySlots, staticGroupMemory, followsPointers,
         storesThroughPointers, reportsFaults, dynamicStrides, logs, hasResources, textures,
         samplers, checks, alignments] = usage;
  inOrder(io, buffers, writtenBuffers, groupMemorySlots, staticGroupMemory, followsPointers,
          storesThroughPointers, reportsFaults, dynamicStrides, logs, hasResources, textures,
          samplers, checks, alignments);
}

void fields(auto& io, Is<abi::Variant> auto& variant) {
  auto& [groupSize, clipped, isInRows, isPacked, isIndirect, isForLongGrids] = variant;
  inOrder(io, groupSize, clipped, isInRows, isPacked, isIndirect, isForLongGrids);
}

void fields(auto& io, Is<abi::SummedBuffer> auto& buffer) {
  auto& [slot, isFloat] = buffer;
  inOrder(io, slot, isFloat);
}

void fields(auto& io, Is<abi::Remark> auto& remark) {
  auto& [kind, place] = remark;
  inOrder(io, kind, place);
}

void fields(auto& io, Is<abi::SourceMap::Row> auto& row) {
  auto& [offset, line] = row;
  inOrder(io, offset, line);
}

void fields(auto& io, Is<abi::SourceMap> auto& map) {
  auto& [lines, rows, entryOffset, codeBytes, remarks] = map;
  inOrder(io, lines, rows, entryOffset, codeBytes, remarks);
}

void fields(auto& io, Is<abi::Image> auto& image) {
  auto& [code, entry, scratchBytes, storeGranule, stagingBytes, polls, summedBuffers, sourceMap,
         isDebugged] = image;
  inOrder(io, code, entry, scratchBytes, storeGranule, stagingBytes, polls, summedBuffers,
          sourceMap, isDebugged);
}

void fields(auto& io, Is<CompiledKernel> auto& kernel) {
  auto& [usage, maxThreadsPerGroup, images] = kernel;
  inOrder(io, usage, maxThreadsPerGroup, images);
}

void fields(auto& io, Is<ArchiveEntry> auto& entry) {
  auto& [key, info, generator, packedKernel] = entry;
  inOrder(io, key, info, generator, packedKernel);
}

void fields(auto& io, Is<ArchiveFile> auto& archive) { inOrder(io, archive.entries); }

void validate(const MessageReader&, const abi::SourceMap& map) {
  for (const abi::SourceMap::Row& row : map.rows)
    require(row.line < map.lines.size(), "a kernel's line is out of range");
}

void validate(const MessageReader&, const CompiledKernel& kernel) {
  require(kernel.maxThreadsPerGroup >= 1 && kernel.maxThreadsPerGroup <= abi::kMaxThreadsPerGroup,
          "a kernel's thread limit is out of range");
  require(kernel.usage.staticGroupMemory <= abi::kMaxGroupMemory &&
              kernel.usage.staticGroupMemory % abi::kGroupMemoryAlignment == 0,
          "a kernel's threadgroup memory is out of range");
  for (const abi::TextureUse& use : kernel.usage.textures)
    require(use.slot < abi::kTextureSlots, "a kernel's texture index is out of range");
  for (const abi::AlignmentNeed& need : kernel.usage.alignments)
    require(need.slot < abi::kBufferSlots, "a kernel's buffer index is out of range");
  for (const auto& [variant, image] : kernel.images) {
    require(!image.code.empty() && !image.entry.empty(), "a kernel has no code");
    require(image.scratchBytes <= kMaxScratchBytes, "a kernel's private memory is out of range");
    require(std::has_single_bit(image.storeGranule) && image.storeGranule <= abi::kMaxStoreGranule,
            "a kernel's store granule is out of range");
    require(image.stagingBytes <= abi::kMaxStagingBytes,
            "a kernel's staging memory is out of range");
    require(image.summedBuffers.size() <= abi::kMaxSummedBuffers, "a kernel has too many sums");
    for (const abi::SummedBuffer& buffer : image.summedBuffers)
      require(buffer.slot < abi::kBufferSlots, "a kernel's buffer index is out of range");
  }
}

}  // namespace

std::string keyOf(const abi::KernelRecipe& recipe, const abi::CodeGenerator& generator) {
  return digest(MessageWriter::encode(
      std::pair<const abi::KernelRecipe&, const abi::CodeGenerator&>(recipe, generator)));
}

std::string keyOf(const std::string& kernelKey, const abi::Variant& variant) {
  return digest(MessageWriter::encode(std::pair(kernelKey, variant)));
}

std::string packArchivedKernel(const CompiledKernel& kernel) { return pack(kernel); }

Result<CompiledKernel> unpackArchivedKernel(std::string_view packed) {
  INGOT_LET(kernel, unpack<CompiledKernel>(packed));
  if (kernel.images.contains({})) return std::move(kernel);
  return fail(ErrorKind::InvalidArgument, "is damaged: a kernel lacks its general code");
}

std::string encodeArchive(std::vector<ArchiveEntry> entries) {
  return seal({Kind::Archive, MessageWriter::encode(ArchiveFile{std::move(entries)})});
}

Result<std::vector<ArchiveEntry>> decodeArchive(std::string_view bytes) {
  INGOT_LET(payload, payloadOf(bytes, Kind::Archive));
  INGOT_LET(archive, MessageReader::decode<ArchiveFile>(payload));
  return std::move(archive.entries);
}

template struct CacheEntry<CompiledKernel>;

}  // namespace ingot::files
