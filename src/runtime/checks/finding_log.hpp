#pragma once

#include <functional>
#include <map>

#include "runtime/checks/observation.hpp"
#include "support/findings.hpp"

namespace ingot::runtime {

inline const char* verbOf(const abi::Site& site) { return site.isWrite ? "writes" : "reads"; }

// A line of text for the site, and one for each inlined call that leads to it.
std::string describeFrames(const abi::Site& site);

// Its message says that the kernel does `what`, and where.
Finding findingAt(const char* kind, const std::string& kernel, const abi::Site& site,
                  std::string_view what, const ThreadPlace& place);

Finding describeFalseAssertion(const std::string& kernel, const abi::Site& site,
                               const ThreadPlace& place);

// Adds the earlier access of a race to a finding. `who` follows "and, ".
void addRival(Finding& finding, const abi::Site& rival, const std::string& who);

// What one CPU thread finds in one dispatch. Each finding is described once, and then counted.
class FindingLog {
 public:
  using Text = std::function<std::string()>;

  explicit FindingLog(const RunningGroup& group) : group_(group) {}

  // `remark` follows the place.
  void note(const char* kind, const Action& action, std::string_view what,
            const Text& remark = nullptr);
  void noteFalseAssertion(const Action& action);
  void noteMisaligned(const Action& access);
  // `remark` follows the bytes.
  void noteAccess(const char* kind, const Action& access, const Text& remark);
  // The other site has no frames if it is a copy's.
  void noteConflict(const char* kind, const Action& access, const abi::Site& other,
                    const Text& who);

  std::vector<Finding> take();

 private:
  // Null for a repeat.
  Finding* add(const char* kind, const Action& action, const abi::Site* other = nullptr);
  Finding describe(const char* kind, const Action& access, const std::string& remark) const;

  const RunningGroup& group_;
  // By the kind, the two sites and the buffer's slot.
  std::map<std::tuple<std::string_view, const abi::Site*, const abi::Site*, uint32_t>, size_t>
      places_;
  std::vector<Finding> findings_;
};

}  // namespace ingot::runtime
