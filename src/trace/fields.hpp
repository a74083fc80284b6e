// The keys and values that follow the name in an Event's text.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>
#include <variant>

namespace ingot::trace {

// A key may start with one of these, to give its value's type. Numbers are in decimal.
enum class FieldTag : char { Text = 1, Signed, Unsigned, Real };

struct Field {
  std::string_view key;
  std::variant<std::string_view, int64_t, uint64_t, double> value;
};

// Takes the text up to the next NUL.
inline std::string_view takePart(std::string_view& text) {
  const std::string_view part = text.substr(0, text.find('\0'));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

inline Field takeField(std::string_view& text) {
  const std::string_view key = takePart(text);
  const std::string_view value = takePart(text);
  const auto parsedAs = [&](auto number) {
    std::from_chars(value.begin(), value.end(), number);
    return Field{key.substr(1), number};
  };
  switch (static_cast<FieldTag>(key.empty() ? '\0' : key[0])) {
    case FieldTag::Text: return {key.substr(1), value};
    case FieldTag::Signed: return parsedAs(int64_t{});
    case FieldTag::Unsigned: return parsedAs(uint64_t{});
    case FieldTag::Real: return parsedAs(double{});
    default: return {key, value};
  }
}

}  // namespace ingot::trace
