#include "trace/annotations.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>

#include "support/config.hpp"
#include "trace/capture.hpp"

namespace ingot::trace {
namespace {

struct Tool {
  bool isAttached = false;
  // Set if the tool is `ingot trace`, which then gets events this way and not through NVTX.
  RecordFunction record = nullptr;
  nvtx::DomainView domain;
};

Tool findTool() {
  if (!nvtx::isToolAttached()) return {};
  Tool tool{.isAttached = true, .domain = nvtx::DomainView(nvtx::Domain(kRuntimeDomain).release())};
  if (void* library = dlopen(Config::initial().nvtxTool.c_str(), RTLD_LAZY | RTLD_NOLOAD))
    tool.record = reinterpret_cast<RecordFunction>(dlsym(library, kRecordFunction));
  return tool;
}

const Tool& tool() {
  static const Tool tool = findTool();
  return tool;
}

}  // namespace

bool usesNvtx() { return tool().isAttached && tool().record == nullptr; }

nvtx::DomainView runtimeDomain() { return tool().domain; }

bool isOn() { return tool().isAttached || Capture::hasCurrent(); }

bool recordsWork() { return tool().record != nullptr || Capture::hasCurrent(); }

// The top bit keeps them apart from the ids of NVTX's ranges.
uint64_t newId() {
  static std::atomic<uint64_t> last = uint64_t{1} << 63;
  return ++last;
}

std::string withoutNuls(std::string text) {
  std::ranges::replace(text, '\0', ' ');
  return text;
}

void record(Capture* capture, const Event& event) {
  if (tool().record != nullptr) tool().record(event);
  if (capture != nullptr) capture->record(event);
}

void mark(const std::string& name) {
  if (!isOn()) return;
  const std::string text = withoutNuls(name);
  if (usesNvtx()) runtimeDomain().mark(text);
  record(Capture::current().get(), {EventKind::Mark, text});
}

void Scope::push(std::string name, uint64_t flow) {
  name = withoutNuls(std::move(name));
  isPushed_ = true;
  capture_ = Capture::current();
  if (usesNvtx()) runtimeDomain().push(name);
  const Extras extras{.flow = flow};
  record(capture_.get(), {EventKind::Push, name, &extras});
}

void Scope::pop() {
  if (usesNvtx()) runtimeDomain().pop();
  record(capture_.get(), {EventKind::Pop});
}

std::unique_ptr<Span> Span::start(const std::string& name) {
  return isOn() ? std::make_unique<Span>(name) : nullptr;
}

Span::Span(const std::string& name) : extras_{.id = newId()}, capture_(Capture::current()) {
  const std::string text = withoutNuls(name);
  if (usesNvtx()) range_ = nvtx::Range(runtimeDomain(), text);
  record(capture_.get(), {EventKind::Start, text, &extras_});
}

Span::~Span() { record(capture_.get(), {EventKind::End, {}, &extras_}); }

}  // namespace ingot::trace
