#pragma once

#include "NSObject.hpp"

namespace NS {

class Array;
class URL;

// A folder of resources. The main bundle is the executable's folder, as for a command on a Mac.
class INGOT_API Bundle : public Referencing<Bundle> {
 public:
  static Bundle* mainBundle();
  static Bundle* bundle(const String* path);
  static Bundle* bundle(const URL* url);
  static Array* allBundles();
  static Array* allFrameworks();

  static Bundle* alloc();
  Bundle* init(const String* path);
  Bundle* init(const URL* url);

  URL* bundleURL() const;
  URL* resourceURL() const;
  URL* executableURL() const;
  String* bundlePath() const;
  String* resourcePath() const;
  String* executablePath() const;
  // These give nil if there is no such file beside the executable.
  String* pathForAuxiliaryExecutable(const String* name) const;
  URL* URLForAuxiliaryExecutable(const String* name) const;
  // This is nil, as for any folder with no Info.plist.
  String* bundleIdentifier() const { return nullptr; }
};

}  // namespace NS
