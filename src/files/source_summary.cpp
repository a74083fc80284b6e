#include "files/source_summary.hpp"

#include "files/cache_entry_schema.hpp"

namespace ingot::files {
// Inline, so that argument-dependent lookup finds these.
inline namespace {

void fields(MessageWriter& io, const abi::Macro& macro) {
  const auto& [name, value] = macro;
  inOrder(io, name, value);
}

void fields(MessageWriter& io, const abi::SourceOptions& options) {
  const auto& [name, macros, includePaths, warningFlags, mathMode, preciseFunctions,
               languageVersion, enablesLogging, contraction, preservesInvariance, writesTowardZero,
               forcedIncludes, describesVariables, ignoresAssertions, nameInLineTables,
               filesAreInputs] = options;
  inOrder(io, name, macros, includePaths, warningFlags, mathMode, preciseFunctions, languageVersion,
          enablesLogging, contraction, preservesInvariance, writesTowardZero, forcedIncludes,
          describesVariables, ignoresAssertions, nameInLineTables);
}

void fields(auto& io, Is<SourceInput> auto& input) {
  auto& [path, state] = input;
  inOrder(io, path, state);
}

void fields(auto& io, Is<SourceSummary> auto& summary) {
  auto& [inputs, functionNames, warnings] = summary;
  inOrder(io, inputs, functionNames, warnings);
}

}  // namespace

std::string keyOf(std::string_view source, const abi::SourceOptions& options,
                  const std::string& build) {
  return digest(digest(source) + build + MessageWriter::encode(options));
}

std::string keyOf(const std::string& sourceKey, const SourceSummary& summary) {
  return digest(sourceKey + MessageWriter::encode(summary));
}

std::string keyOfPart(const std::string& contentKey, std::string_view name) {
  return digest(contentKey + std::string(name));
}

template struct CacheEntry<SourceSummary>;
template struct CacheEntry<abi::FunctionCode>;
template struct CacheEntry<abi::NeutralCode>;

}  // namespace ingot::files
