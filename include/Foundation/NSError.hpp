#pragma once

#include "NSObject.hpp"

namespace NS {

class Array;
class Dictionary;

using ErrorDomain = String*;
extern INGOT_API String* const CocoaErrorDomain;
extern INGOT_API String* const POSIXErrorDomain;
extern INGOT_API String* const OSStatusErrorDomain;
extern INGOT_API String* const MachErrorDomain;

using ErrorUserInfoKey = String*;
extern INGOT_API String* const UnderlyingErrorKey;
extern INGOT_API String* const LocalizedDescriptionKey;
extern INGOT_API String* const LocalizedFailureReasonErrorKey;
extern INGOT_API String* const LocalizedRecoverySuggestionErrorKey;
extern INGOT_API String* const LocalizedRecoveryOptionsErrorKey;
extern INGOT_API String* const RecoveryAttempterErrorKey;
extern INGOT_API String* const HelpAnchorErrorKey;
extern INGOT_API String* const DebugDescriptionErrorKey;
extern INGOT_API String* const LocalizedFailureErrorKey;
extern INGOT_API String* const StringEncodingErrorKey;
extern INGOT_API String* const URLErrorKey;
extern INGOT_API String* const FilePathErrorKey;

// Says why a call failed. The domain and the code are for programs, and localizedDescription names
// the cause for people.
class INGOT_API Error : public Copying<Error> {
 public:
  static Error* error(ErrorDomain domain, Integer code, Dictionary* userInfo);

  static Error* alloc();
  Error* init();
  Error* init(ErrorDomain domain, Integer code, Dictionary* userInfo);

  Integer code() const;
  ErrorDomain domain() const;
  Dictionary* userInfo() const;

  String* localizedDescription() const;
  String* localizedFailureReason() const;
  Array* localizedRecoveryOptions() const;
  String* localizedRecoverySuggestion() const;
};

}  // namespace NS
