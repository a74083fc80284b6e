#include "runtime/programs/variant_set.hpp"

namespace ingot::runtime {
namespace {

constexpr size_t kVariantsOfSmallDispatches = 2;
constexpr size_t kVariantsOfLargeDispatches = 12;

bool admits(std::set<abi::Variant>& variants, size_t limit, const abi::Variant& variant) {
  if (variants.size() < limit) variants.insert(variant);
  return variants.contains(variant);
}

}  // namespace

bool VariantSet::getsOwnCode(const hal::CodeChoice& choice) {
  if (kernel_->holds(choice.own)) return true;
  switch (choice.gain) {
    case hal::CodeChoice::Gain::None: return false;
    case hal::CodeChoice::Gain::Small:
      return admits(ofSmallDispatches_, kVariantsOfSmallDispatches, choice.own);
    case hal::CodeChoice::Gain::Large:
      return admits(ofLargeDispatches_, kVariantsOfLargeDispatches, choice.own);
  }
  return false;
}

CompileJob& VariantSet::jobFor(const hal::CodeChoice& choice, uint32_t bufferAlignment) {
  const Jobs::value_type* last = lastFound_.load(std::memory_order_acquire);
  if (last != nullptr && last->first.first == bufferAlignment && last->first.second == choice.own)
    return *last->second;
  return findOrStart(choice, bufferAlignment);
}

CompileJob& VariantSet::findOrStart(const hal::CodeChoice& choice, uint32_t bufferAlignment) {
  const Lock lock(mutex_);
  if (const auto own = jobs_.find({bufferAlignment, choice.own}); own != jobs_.end()) {
    lastFound_.store(&*own, std::memory_order_release);
    return *own->second;
  }
  const abi::Variant& variant = getsOwnCode(choice) ? choice.own : choice.general;
  std::shared_ptr<CompileJob>& job = jobs_[{bufferAlignment, variant}];
  if (!job) {
    job = CompileJob::start(device_,
                            bufferAlignment < kernel_->recipe().bufferAlignment
                                ? kernel_->withAlignment(bufferAlignment)
                                : kernel_,
                            variant);
  }
  return *job;
}

}  // namespace ingot::runtime
