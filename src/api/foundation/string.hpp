#pragma once

#include <Foundation/NSString.hpp>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "api/foundation/object.hpp"
#include "support/mutex.hpp"

namespace ingot::api {

class String final : public Implements<NS::String> {
 public:
  std::string describe() const override { return utf8; }
  size_t hash() const override { return std::hash<std::string>()(utf8); }
  bool equals(const Object& other) const override;

  // Other forms are made on demand, and live as long as the string.
  const std::u16string& utf16();
  const std::optional<std::string>& encoded(NS::StringEncoding encoding);

  std::string utf8;  // Valid, and constant after init.

 private:
  Mutex mutex_;
  std::optional<std::u16string> utf16_;
  std::map<NS::StringEncoding, std::optional<std::string>> encoded_;
};

// Bytes that are not UTF-8 are replaced, since diagnostics quote whatever an included file holds.
Ref<String> makeString(std::string_view text);

// Empty for nil.
const std::string& textOf(const NS::String* string);
inline const std::string& textOf(const Ref<String>& string) { return textOf(borrowed(string)); }

}  // namespace ingot::api
