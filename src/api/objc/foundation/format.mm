#include "api/objc/foundation/format.hpp"

#include <fmt/format.h>

#include "api/foundation/encoding.hpp"
#include "support/text.hpp"

namespace ingot::api {
namespace {

class Formatter {
 public:
  explicit Formatter(va_list arguments) { va_copy(arguments_, arguments); }
  Formatter(const Formatter&) = delete;
  Formatter& operator=(const Formatter&) = delete;
  ~Formatter() { va_end(arguments_); }

  std::string expand(std::string_view format) {
    for (size_t start = 0; (start = format.find('%')) != std::string_view::npos;) {
      const size_t size = format.find_first_not_of("-+ #'0123456789.*", start + 1);
      const size_t end = format.find_first_not_of("hlqLzjt", size);
      if (end == std::string_view::npos) break;
      text_ += format.substr(0, start);
      convert(withNumbers(format.substr(start, size - start)), format.substr(size, end - size),
              format[end]);
      format.remove_prefix(end + 1);
    }
    return repairUtf8(text_ += format);
  }

 private:
  std::string withNumbers(std::string_view flags) {
    std::string filled;
    for (const char c : flags) {
      if (c != '*') {
        filled += c;
      } else if (const int number = va_arg(arguments_, int); number < 0 && filled.ends_with('.')) {
        filled.pop_back();
      } else {
        filled += std::to_string(number);
      }
    }
    return filled;
  }

  template <class Value>
  void print(const std::string& directive, Value value) {
    char* printed = nullptr;
    const int length = asprintf(&printed, directive.c_str(), value);
    if (length < 0) return;
    text_.append(printed, length);
    std::free(printed);
  }

  void convert(const std::string& flags, std::string_view size, char kind) {
    if (std::string_view("diouxX").find(kind) != std::string_view::npos) {
      if (size.empty() || size[0] == 'h') {
        print(flags + std::string(size) + kind, va_arg(arguments_, int));
      } else {
        print(flags + 'l' + kind, va_arg(arguments_, long));
      }
    } else if (std::string_view("aAeEfFgG").find(kind) != std::string_view::npos) {
      if (size == "L") {
        print(flags + 'L' + kind, va_arg(arguments_, long double));
      } else {
        print(flags + kind, va_arg(arguments_, double));
      }
    } else {
      convertOther(flags, kind);
    }
  }

  void convertOther(const std::string& flags, char kind) {
    switch (kind) {
      case '%': text_ += '%'; break;
      case 'c': print(flags + 'c', va_arg(arguments_, int)); break;
      case 'C': text_ += fromUtf16(std::u16string(1, va_arg(arguments_, int))); break;
      case 's': print(flags + 's', va_arg(arguments_, const char*)); break;
      case 'p': text_ += fmt::format("{}", va_arg(arguments_, void*)); break;
      case '@': {
        NSString* description = [va_arg(arguments_, id) description];
        text_ += description != nil ? textOf(description) : "(null)";
        break;
      }
      default:
        raise(NSInvalidArgumentException, [NSString class], @selector(stringWithFormat:),
              fmt::format("Ingot lacks the directive {}{}", flags, kind));
    }
  }

  va_list arguments_;
  std::string text_;
};

}  // namespace

std::string expandFormat(NSString* format, va_list arguments) {
  return Formatter(arguments).expand(textOf(format));
}

std::string formatCalendarTime(const tm& time) {
  return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}", time.tm_year + 1900L, time.tm_mon + 1,
                     time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec);
}

}  // namespace ingot::api

void NSLogv(NSString* format, va_list arguments) {
  @autoreleasepool {
    const std::string text = ingot::api::expandFormat(format, arguments);
    timespec now{};
    clock_gettime(CLOCK_REALTIME, &now);
    tm local{};
    localtime_r(&now.tv_sec, &local);
    const std::string line =
        fmt::format("{}.{:03} {}[{}:{}] {}{}", ingot::api::formatCalendarTime(local),
                    now.tv_nsec / NSEC_PER_MSEC, program_invocation_short_name, getpid(), gettid(),
                    text, text.ends_with('\n') ? "" : "\n");
    std::fwrite(line.data(), 1, line.size(), stderr);
  }
}

void NSLog(NSString* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  NSLogv(format, arguments);
  va_end(arguments);
}
