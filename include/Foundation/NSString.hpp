#pragma once

#include "NSObjCRuntime.hpp"
#include "NSObject.hpp"
#include "NSRange.hpp"

namespace NS {

enum StringEncoding : UInteger {
  ASCIIStringEncoding = 1,
  JapaneseEUCStringEncoding = 3,
  UTF8StringEncoding = 4,
  ISOLatin1StringEncoding = 5,
  ShiftJISStringEncoding = 8,
  ISOLatin2StringEncoding = 9,
  UnicodeStringEncoding = 10,
  WindowsCP1251StringEncoding = 11,
  WindowsCP1252StringEncoding = 12,
  WindowsCP1253StringEncoding = 13,
  WindowsCP1254StringEncoding = 14,
  WindowsCP1250StringEncoding = 15,
  ISO2022JPStringEncoding = 21,
  MacOSRomanStringEncoding = 30,
  UTF16StringEncoding = UnicodeStringEncoding,
  UTF16BigEndianStringEncoding = 0x90000100,
  UTF16LittleEndianStringEncoding = 0x94000100,
  UTF32StringEncoding = 0x8c000100,
  UTF32BigEndianStringEncoding = 0x98000100,
  UTF32LittleEndianStringEncoding = 0x9c000100,
};

using StringCompareOptions = UInteger;
enum : StringCompareOptions {
  CaseInsensitiveSearch = 1,
  LiteralSearch = 2,
  BackwardsSearch = 4,
  AnchoredSearch = 8,
};

using unichar = unsigned short;

// Lengths, indices and ranges count UTF-16 units. Bytes that are invalid in their encoding give
// nil.
class INGOT_API String : public Copying<String> {
 public:
  static String* string();
  static String* string(const String* string);
  static String* string(const char* text, StringEncoding encoding);

  static String* alloc();
  String* init();
  String* init(const String* string);
  String* init(const char* text, StringEncoding encoding);
  String* init(void* bytes, UInteger length, StringEncoding encoding, bool freeBuffer);

  unichar character(UInteger index) const;
  UInteger length() const;

  const char* cString(StringEncoding encoding) const;
  const char* utf8String() const;
  const char* fileSystemRepresentation() const;
  UInteger maximumLengthOfBytes(StringEncoding encoding) const;
  UInteger lengthOfBytes(StringEncoding encoding) const;

  bool isEqualToString(const String* string) const;
  ComparisonResult caseInsensitiveCompare(const String* string) const;
  Range rangeOfString(const String* string, StringCompareOptions options) const;
  String* stringByAppendingString(const String* string) const;
};

namespace Private {

// This gives a string that is never freed, and always the same one for the same text.
INGOT_API String* constantString(const char* utf8);

}  // namespace Private
}  // namespace NS

#define MTLSTR(literal) (::NS::Private::constantString("" literal ""))
