#include "runtime/commands/log_format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>

namespace ingot::runtime {
namespace {

// Of a width or a precision.
constexpr size_t kMaxDigits = 3;

struct Conversion {
  std::string prefix;  // The per cent sign, flags, width and precision.
  size_t components = 1;
  unsigned bits = 32;
  char letter = 0;
};

// Takes the conversion that starts `text` from it.
Conversion takeConversion(std::string_view& text) {
  const auto take = [&](std::string_view characters, size_t most) {
    const auto run = text.substr(0, std::min(text.find_first_not_of(characters), most));
    text.remove_prefix(run.size());
    return run;
  };
  constexpr std::string_view kDigits = "0123456789";
  Conversion conversion;
  conversion.prefix = take("%", 1);
  conversion.prefix += take("-+ #0", 5);
  conversion.prefix += take(kDigits, kMaxDigits);
  conversion.prefix += take(".", 1);
  if (conversion.prefix.ends_with('.')) conversion.prefix += take(kDigits, kMaxDigits);
  if (!take("v", 1).empty()) {
    const std::string_view count = take("234", 1);
    if (count.empty()) return conversion;
    conversion.components = count[0] - '0';
  }
  const std::string_view length = take("hljzt", 2);
  conversion.bits = length == "hh"                     ? 8
                    : length == "h"                    ? 16
                    : length.empty() || length == "hl" ? 32
                                                       : 64;
  const std::string_view letter = take("diouxXcpfFeEgGaA%", 1);
  if (!letter.empty()) conversion.letter = letter[0];
  return conversion;
}

std::string formatValue(const Conversion& conversion, const abi::LogValue& value) {
  std::array<char, 2048> text{};
  const auto print = [&](const std::string& suffix, auto number) {
    std::snprintf(text.data(), text.size(), (conversion.prefix + suffix).c_str(), number);
    return std::string(text.data());
  };
  const std::string letter(1, conversion.letter);
  const uint64_t bits = uint64_t{value.high} << 32 | value.low;
  using enum abi::LogValue::Kind;
  if (std::string_view("fFeEgGaA").find(conversion.letter) != std::string_view::npos) {
    if (value.kind == Float) return print(letter, double{std::bit_cast<float>(value.low)});
    return print(letter, value.kind == Signed ? double(int64_t(bits)) : double(bits));
  }
  if (letter == "c") return print(letter, static_cast<int>(bits));
  if (letter == "p") return "0x" + print("llx", static_cast<unsigned long long>(bits));
  const unsigned unused = 64 - conversion.bits;
  if (letter == "d" || letter == "i")
    return print("lld", static_cast<long long>(bits << unused) >> unused);
  return print("ll" + letter, static_cast<unsigned long long>(bits << unused >> unused));
}

}  // namespace

std::string formatLogMessage(std::string_view format, std::span<const abi::LogValue> values) {
  std::string message;
  for (size_t start = 0; (start = format.find('%')) != std::string_view::npos;) {
    message += format.substr(0, start);
    format.remove_prefix(start);
    const std::string_view before = format;
    const Conversion conversion = takeConversion(format);
    if (conversion.letter == '%') {
      message += '%';
      continue;
    }
    const auto taken = values.first(std::min(values.size(), conversion.components));
    values = values.subspan(taken.size());
    if (conversion.letter == 0 || taken.size() < conversion.components) {
      message += before.substr(0, before.size() - format.size());
      continue;
    }
    for (const abi::LogValue& value : taken)
      message += (&value != taken.data() ? "," : "") + formatValue(conversion, value);
  }
  return message.append(format);
}

}  // namespace ingot::runtime
