#pragma once

#include <memory>
#include <string>
#include <vector>

#include "api/foundation/string.hpp"
#include "trace/annotations.hpp"

namespace ingot::api {

// Where in its work a program is, for messages and for profilers.
class DebugTrail {
 public:
  void push(const NS::String* name);
  void pop();
  void setSignpost(const NS::String* name);

  // Ends the profilers' ranges of groups that were left open.
  void end();

  // Lines such as `in encoder "blur"`, innermost first.
  std::string describe(const char* kind, const Ref<String>& label) const;
  // Appends the label, if there is one, and then the groups.
  void addLabels(const Ref<String>& label, std::vector<std::string>& labels) const;

 private:
  struct Group {
    Ref<String> name;
    std::unique_ptr<trace::Span> span;
  };

  std::vector<Group> groups_;
  Ref<String> signpost_;
};

}  // namespace ingot::api
