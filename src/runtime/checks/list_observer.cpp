#include "runtime/checks/list_observer.hpp"

#include "runtime/checks/races/site_table.hpp"
#include "runtime/checks/races/transfers.hpp"

namespace ingot::runtime {

void ListObserver::advanceTo(size_t index) {
  for (; !passes_.empty() && passes_.front().command <= index; passes_ = passes_.subspan(1)) {
    endPass();
    plan_ = passes_.front().plan.get();
    pass_ = std::make_shared<Pass>();
    pass_->device = &device_;
    pass_->commandBuffer = commit_.name;
    pass_->commit = commit_.stack;
    unordered_ = History::instance().begin(*pass_, *plan_, *commit_.queue);
    earlier_ = {{&phase_, nullptr}};
    for (const auto& pass : unordered_) earlier_.push_back({&pass->footprint, pass.get()});
    phaseEnd_ = 0;
  }
}

void ListObserver::endPass() {
  if (!pass_) return;
  endPhase();
  History::instance().end(std::exchange(pass_, nullptr), *plan_, *commit_.queue);
}

void ListObserver::finish() {
  // A command that was stopped may have marked memory that is gone.
  reportDispatch();
  command_.reset();
  advanceTo(SIZE_MAX);
  endPass();
  tally_.log();
}

void ListObserver::findWrittenRanges(size_t first) {
  const size_t passEnd = passes_.empty() ? list_.commands.size() : passes_.front().command;
  written_.clear();
  for (phaseEnd_ = first; phaseEnd_ < passEnd; ++phaseEnd_) {
    const hal::Command& command = list_.commands[phaseEnd_];
    if (std::holds_alternative<hal::Barrier>(command)) break;
    if (std::holds_alternative<hal::Timestamp>(command)) continue;
    const CheckedDispatch* dispatch = validator_.find(command);
    const abi::KernelUsage* usage = dispatch != nullptr ? &dispatch->pipeline().usage() : nullptr;
    if (usage == nullptr || usage->followsPointers ||
        std::ranges::any_of(usage->textures, &abi::TextureUse::isWritten)) {
      written_.emplace_back(0, UINT64_MAX);
      continue;
    }
    for (uint32_t slot = 0; slot < abi::kBufferSlots; ++slot) {
      const Buffer* buffer = dispatch->arguments().buffer(slot);
      if (buffer != nullptr && usage->writtenBuffers[slot])
        written_.emplace_back(buffer->address(), buffer->address() + buffer->size());
    }
  }
  std::ranges::sort(written_);
  for (size_t i = 1; i < written_.size(); ++i)
    written_[i].second = std::max(written_[i].second, written_[i - 1].second);
}

uint32_t ListObserver::unwrittenSlotsOf(const CheckedDispatch& dispatch) const {
  const auto isUnwritten = [&](const Buffer& buffer) {
    const auto after = std::ranges::lower_bound(
        written_, std::pair(buffer.address() + buffer.size(), uint64_t{0}));
    return after == written_.begin() || std::prev(after)->second <= buffer.address();
  };
  uint32_t slots = 0;
  for (uint32_t slot = 0; slot < abi::kBufferSlots; ++slot) {
    const Buffer* buffer = dispatch.arguments().buffer(slot);
    if (buffer != nullptr ? isUnwritten(*buffer)
                          : !dispatch.pipeline().usage().writtenBuffers[slot])
      slots |= 1U << slot;
  }
  return slots;
}

void ListObserver::beginCommand(size_t index, bool polls) {
  advanceTo(index);
  const hal::Command& command = list_.commands[index];
  if (std::holds_alternative<hal::Barrier>(command)) return endPhase();
  if (index >= phaseEnd_) findWrittenRanges(index);
  command_.emplace(*pass_, earlier_);
  CheckedDispatch* checked = validator_.find(command);
  if (checked == nullptr) return observeTransfer(device_, command, *command_);
  const Pipeline& pipeline = checked->pipeline();
  if (polls || pipeline.usage().checks.hasFences) fenced_.emplace();
  dispatch_.emplace(ObservedDispatch{*checked, std::get<hal::Dispatch>(command).grid.groups,
                                     *command_, numberSites(pipeline), unwrittenSlotsOf(*checked),
                                     fenced_ ? &*fenced_ : nullptr});
  tally_.addDispatch(pipeline);
}

void ListObserver::endCommand() {
  reportDispatch();
  if (command_) phase_.absorb(command_->take());
  command_.reset();
}

void ListObserver::reportDispatch() {
  if (!dispatch_) return;
  const CheckedDispatch& checked = dispatch_->checked;
  std::set<std::string> kinds;
  for (const ThreadReport& report : reports_) {
    tally_.addCounts(checked.pipeline(), report.counts);
    for (const Finding& finding : report.findings) {
      kinds.insert(finding.kind);
      checked.report(finding);
    }
  }
  for (const ThreadReport& report : std::exchange(reports_, {})) {
    for (const Finding& finding : report.lesserFindings) {
      if (!kinds.contains(finding.kind)) checked.report(finding);
    }
  }
  dispatch_.reset();
  fenced_.reset();
}

abi::Observer* ListObserver::join() {
  return dispatch_ ? &ThreadObserver::acquire(*dispatch_) : nullptr;
}

void ListObserver::leave(abi::Observer* observer) {
  ThreadReport report = static_cast<ThreadObserver*>(observer)->release();
  const std::scoped_lock lock(mutex_);
  reports_.push_back(std::move(report));
}

void ListObserver::noteFault(const abi::SourceLine* place) {
  if (!dispatch_) return;
  const std::scoped_lock lock(mutex_);
  commit_.fault = {.kernel = dispatch_->checked.arguments().kernel(),
                   .file = place != nullptr ? place->file : "",
                   .line = place != nullptr ? place->line : 0,
                   .calls = {dispatch_->checked.encodingCall()}};
}

}  // namespace ingot::runtime
