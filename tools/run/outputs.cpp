#include "outputs.hpp"

#include <cmath>

namespace ingot::tools {
namespace {

constexpr uint64_t kElementsAtEachEnd = 16;

bool isClose(Number got, Number wanted, Tolerance tolerance) {
  if (!std::isfinite(got) || !std::isfinite(wanted))
    return got == wanted || (std::isnan(got) && std::isnan(wanted));
  return std::abs(got - wanted) <= tolerance.absolute + tolerance.relative * std::abs(wanted);
}

}  // namespace

std::string formatValues(const std::string& name, const Values& values, Length length) {
  const uint64_t each = values.layout.fields.size();
  const uint64_t elements = values.elements();
  const bool skips = length == Length::Abridged && elements > 4 * kElementsAtEachEnd;
  std::string text = name + ":";
  for (uint64_t element = 0; element < elements; ++element) {
    if (skips && element == kElementsAtEachEnd) {
      element = elements - kElementsAtEachEnd;
      text += fmt::format(" ... {} more ...", element - kElementsAtEachEnd);
    }
    text += each > 1 ? " (" : " ";
    for (uint64_t i = 0; i < each; ++i)
      text += (i != 0 ? ", " : "") + values.format(element * each + i);
    if (each > 1) text += ')';
  }
  return text + '\n';
}

std::optional<Difference> compare(const Values& got, const Values& wanted, Tolerance tolerance) {
  std::optional<Difference> difference;
  for (uint64_t i = 0; i < got.count(); ++i) {
    if (isClose(got.at(i), wanted.at(i),
                got.fieldOf(i).type->isInteger() ? Tolerance{0, 0} : tolerance))
      continue;
    if (!difference) difference = {i, 0};
    ++difference->count;
  }
  return difference;
}

}  // namespace ingot::tools
