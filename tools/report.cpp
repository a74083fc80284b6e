#include "support/report.hpp"

#include <cstdlib>

#include "commands.hpp"
#include "inputs.hpp"
#include "trace/perfetto/summary.hpp"
#include "wording.hpp"

namespace ingot::tools {
namespace {

constexpr size_t kMostRows = 20;

using Rows = std::vector<trace::Statistics>;

double meanOf(const trace::Statistics& row) {
  return static_cast<double>(row.total) / static_cast<double>(row.count);
}

Json toJson(const Rows& rows, bool hasDomains) {
  Json array = Json::array();
  for (const trace::Statistics& row : rows) {
    Json& object = array.emplace_back(Json{{"name", row.name}});
    if (hasDomains) object["domain"] = row.domain;
    object.update({{"count", row.count},
                   {"total_ns", row.total},
                   {"mean_ns", meanOf(row)},
                   {"median_ns", row.median},
                   {"max_ns", row.maximum}});
  }
  return array;
}

// A name must not break its line, or command the terminal.
std::string quotedIfOdd(const std::string& name) {
  std::string quoted = textOf(name, -1);
  quoted.pop_back();
  const bool isPlain =
      !name.empty() && std::ranges::none_of(name, [](unsigned char byte) { return byte < ' '; });
  return isPlain ? name : quoted;
}

void printTable(std::string_view subject, const Rows& rows) {
  constexpr std::string_view kRow = "{:>10} {:>10} {:>10} {:>10} {:>10}  {}\n";
  if (rows.empty()) return;
  fmt::print("\n");
  fmt::print(kRow, "count", "total", "mean", "median", "maximum", subject);
  for (const trace::Statistics& row : std::span(rows).first(std::min(rows.size(), kMostRows))) {
    const std::string domain = row.domain.empty() ? "" : quotedIfOdd(row.domain) + ": ";
    fmt::print(kRow, row.count, describeDuration(row.total), describeDuration(meanOf(row)),
               describeDuration(row.median), describeDuration(row.maximum),
               domain + quotedIfOdd(row.name));
  }
  if (rows.size() <= kMostRows) return;
  uint64_t count = 0;
  uint64_t total = 0;
  for (const trace::Statistics& row : std::span(rows).subspan(kMostRows)) {
    count += row.count;
    total += row.total;
  }
  fmt::print(kRow, count, describeDuration(total), "", "", "",
             fmt::format("{} more, which --json lists", rows.size() - kMostRows));
}

void printTotals(const trace::Totals& totals) {
  fmt::print("Queues: {} in kernels, {} in transfers, {} idle between command buffers\n",
             describeDuration(totals.kernels), describeDuration(totals.transfers),
             describeDuration(totals.idle));
  fmt::print("Host:   {} compiling, {} committing\n", describeDuration(totals.compiling),
             describeDuration(totals.commits));
}

}  // namespace

int reportTrace(const std::string& path, const std::string& jsonPath) {
  if (exitStatusOf(checkInputsSurvive({path}, {jsonPath})) != EXIT_SUCCESS) return kUsageError;
  const auto summary = trace::summarize(path);
  if (!summary) {
    report("{}", summary.error().message);
    return EXIT_FAILURE;
  }
  if (summary->isCutShort) report("{} is cut short; this is what it holds", path);
  if (!jsonPath.empty()) {
    const auto [kernels, transfers, idle, compiling, commits] = summary->totals;
    const Json json{{"totals",
                     {{"kernels_ns", kernels},
                      {"transfers_ns", transfers},
                      {"idle_ns", idle},
                      {"compiling_ns", compiling},
                      {"commits_ns", commits}}},
                    {"kernels", toJson(summary->kernels, false)},
                    {"transfers", toJson(summary->transfers, false)},
                    {"ranges", toJson(summary->ranges, true)}};
    return exitStatusOf(writeOutput(jsonPath, textOf(json)));
  }
  printTotals(summary->totals);
  printTable("kernel", summary->kernels);
  printTable("transfer", summary->transfers);
  printTable("range", summary->ranges);
  return EXIT_SUCCESS;
}

}  // namespace ingot::tools
