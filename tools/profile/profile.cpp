#include <fmt/ranges.h>

#include "child.hpp"
#include "commands.hpp"
#include "inputs.hpp"
#include "places.hpp"
#include "profile/annotation.hpp"
#include "support/config.hpp"
#include "support/report.hpp"

namespace ingot::tools {
namespace {

constexpr uint32_t kContextInText = 1;
constexpr uint32_t kContextInPage = 12;

Result<int> profile(const ProfileOptions& options) {
  INGOT_TRY(checkInputsSurvive({options.command.front()}, {options.json, options.html}));
  INGOT_LET(scratch, ScratchFolder::create());
  INGOT_LET(log, scratch.addFile("profile"));
  const auto child = Child::run(options.command,
                                {{kProfileVariable, log}, {kSourceFolderVariable, scratch.path()}});
  if (!child) {
    report("{}", child.error().message);
    return Child::statusOf(child.error());
  }
  const auto kernels = readProfile(log);
  const auto annotated = [&](uint32_t context) {
    return annotate(kernels, context, scratch.path());
  };
  if (kernels.empty()) report("no kernel ran, so there is nothing to profile");
  // An output that cannot be written does not cost the others.
  bool isWritten = true;
  const auto write = [&](const std::string& path, const std::string& text) {
    isWritten &= exitStatusOf(writeOutput(path, text)) == EXIT_SUCCESS;
  };
  if (options.json != "-" && options.html != "-")
    write("-", formatText(annotated(kContextInText), options.annotatedKernels));
  if (!options.json.empty()) write(options.json, formatJson(annotated(0)));
  if (!options.html.empty()) {
    const std::string command = fmt::to_string(fmt::join(options.command, " "));
    write(options.html, formatHtml(annotated(kContextInPage), command));
  }
  return isWritten ? child->status() : kUsageError;
}

}  // namespace

int profileCommand(const ProfileOptions& options) {
  const Result<int> status = profile(options);
  if (!status) report("{}", status.error().message);
  return status.value_or(kUsageError);
}

}  // namespace ingot::tools
