#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "child.hpp"
#include "commands.hpp"
#include "inputs.hpp"
#include "places.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "trace/session/collector.hpp"

namespace ingot::tools {
namespace {

// Also how late the end of a thread may be noticed.
constexpr std::chrono::milliseconds kDrainInterval{10};

std::atomic<trace::Collector*> activeCollector = nullptr;

Result<int> record(const std::string& path, const std::vector<std::string>& command) {
  // These make a write fail, and not end the process. Unlike SIG_IGN, the command does not inherit
  // it.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
  INGOT_TRY(checkInputsSurvive({command.front()}, {path}));
  INGOT_LET(library, findLibrary("libingot-trace.so"));
  std::error_code ignored;
  const bool isNewFile = !std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
  INGOT_LET(writer, trace::PerfettoWriter::create(path));
  trace::Timeline timeline(*writer);
  INGOT_LET(collector, trace::Collector::create(timeline));

  activeCollector = collector.get();
  auto child = Child::start(command,
                            {{"NVTX_INJECTION64_PATH", library},
                             {trace::kSessionVariable, std::to_string(collector->id())}},
                            [] {
                              if (trace::Collector* active = activeCollector) active->wake();
                            });
  if (!child) {
    activeCollector = nullptr;
    if (isNewFile) std::filesystem::remove(path, ignored);
    report("{}", child.error().message);
    return Child::statusOf(child.error());
  }
  std::ignore = writer->flush();
  // With the disk full the rings are still drained, or the command would stall.
  while (!child->isDone()) {
    collector->wait(kDrainInterval);
    collector->drain();
    std::ignore = writer->flush();
  }
  activeCollector = nullptr;
  collector->finish();
  timeline.finish(hostNanoseconds());

  for (const auto& sentences : {collector->losses(), timeline.problems()}) {
    for (const std::string& sentence : sentences) report("{}", sentence);
  }
  const Status written = writer->flush();
  if (!written) report("{}", written.error().message);
  return child->status() == EXIT_SUCCESS && !written ? EXIT_FAILURE : child->status();
}

}  // namespace

int traceCommand(const std::string& path, const std::vector<std::string>& command) {
  const Result<int> status = record(path, command);
  if (!status) report("{}", status.error().message);
  return status.value_or(EXIT_FAILURE);
}

}  // namespace ingot::tools
