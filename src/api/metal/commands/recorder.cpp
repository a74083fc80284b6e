#include "api/metal/commands/recorder.hpp"

#include "api/metal/errors.hpp"

namespace ingot::api {
namespace {

std::atomic<uint64_t> lastSerial = 0;

}  // namespace

Recorder::Recorder(Device& device, std::shared_ptr<runtime::CommandBuffer> core,
                   bool retainsReferences)
    : DeviceObject(device),
      core(std::move(core)),
      retainsReferences(retainsReferences),
      serial_(++lastSerial) {}

void Recorder::reject(const char* call, const ingot::Error& error,
                      const std::string& encoderTrail) {
  std::string message =
      fmt::format("{}: {}{}{}", call, error.message, encoderTrail, describeTrail());
  noteRefusal(message);
  if (!core || core->isCommitted()) {
    report("{}", message);
  } else {
    if (history) history->blame();
    core->refuse({error.kind, std::move(message)});
  }
}

void Recorder::keep(Resource& resource) {
  if (!retainsReferences && !checksApi()) return;
  if (resource.lastRetainer.load(std::memory_order_relaxed) == serial_) return;
  resource.lastRetainer.store(serial_, std::memory_order_relaxed);
  if (!retainsReferences) resource.unretainedUse = core->recording().lifetime();
  keep(static_cast<Object&>(resource));
}

void Recorder::keep(Object& object) {
  if (retainsReferences) kept_.emplace_back(&object);
}

void Recorder::useResidencySets(const MTL::ResidencySet* const sets[], uint64_t count) {
  Status status = checkRecording();
  if (status) status = residencySets_.add(device, sets, count);
  if (!status) reject("useResidencySet", status.error());
}

void Recorder::seal() {
  endEncoder();
  trail.end();
  if (trace::isOn() || isUnderCheck()) core->setLabel(textOf(label));
}

Status Recorder::checkBetweenEncoders() const {
  INGOT_TRY(checkRecording());
  if (encoder_ == nullptr) return {};
  return fail(ErrorKind::InvalidArgument, "an encoder is still open: call endEncoding on it first");
}

Status Recorder::beginEncoder(const Object& encoder) {
  INGOT_TRY(checkBetweenEncoders());
  encoder_ = &encoder;
  if (history) history->begin();
  core->recording().beginPass(tracksHazards());
  return {};
}

void reportIfFailed(const runtime::CommandBuffer& completed) {
  const auto& failure = completed.outcome()->error;
  if (!failure || !isFirstMention(runtime::identityOf(*failure))) return;
  const bool needsHint = failure->kind == ErrorKind::BadAddress && !isUnderCheck();
  report("a command buffer failed: {}{}", failure->message,
         needsHint ? ". `ingot check` can name the buffer" : "");
}

}  // namespace ingot::api
