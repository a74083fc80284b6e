#pragma once

#include "MTLDataType.hpp"
#include "MTLFunctionDescriptor.hpp"
#include "MTLTypes.hpp"

namespace MTL {

class Argument;
class ArgumentEncoder;
class Device;
class Function;
class FunctionConstantValues;

enum FunctionType : NS::UInteger {
  FunctionTypeVertex = 1,
  FunctionTypeFragment = 2,
  FunctionTypeKernel = 3,
  FunctionTypeVisible = 5,
  FunctionTypeIntersection = 6,
  FunctionTypeMesh = 7,
  FunctionTypeObject = 8,
};

enum LanguageVersion : NS::UInteger {
  LanguageVersion1_0 = 0x10000,
  LanguageVersion1_1 = 0x10001,
  LanguageVersion1_2 = 0x10002,
  LanguageVersion2_0 = 0x20000,
  LanguageVersion2_1 = 0x20001,
  LanguageVersion2_2 = 0x20002,
  LanguageVersion2_3 = 0x20003,
  LanguageVersion2_4 = 0x20004,
  LanguageVersion3_0 = 0x30000,
  LanguageVersion3_1 = 0x30001,
  LanguageVersion3_2 = 0x30002,
  LanguageVersion4_0 = 0x40000,
  LanguageVersion4_1 = 0x40001,
};

enum LibraryType : NS::Integer {
  LibraryTypeExecutable = 0,
  LibraryTypeDynamic = 1,
};

enum LibraryOptimizationLevel : NS::Integer {
  LibraryOptimizationLevelDefault = 0,
  LibraryOptimizationLevelSize = 1,
};

enum MathMode : NS::Integer {
  MathModeSafe = 0,
  MathModeRelaxed = 1,
  MathModeFast = 2,
};

enum MathFloatingPointFunctions : NS::Integer {
  MathFloatingPointFunctionsFast = 0,
  MathFloatingPointFunctionsPrecise = 1,
};

// The codes of errors in the domain "MTLLibraryErrorDomain".
enum LibraryError : NS::UInteger {
  LibraryErrorUnsupported = 1,
  LibraryErrorInternal = 2,
  LibraryErrorCompileFailure = 3,
  LibraryErrorCompileWarning = 4,
  LibraryErrorFunctionNotFound = 5,
  LibraryErrorFileNotFound = 6,
};

using AutoreleasedArgument = Argument*;
using FunctionCompletionHandlerFunction = std::function<void(Function*, NS::Error*)>;

class INGOT_API CompileOptions : public NS::Copying<CompileOptions> {
 public:
  static CompileOptions* alloc();
  CompileOptions* init();

  // Keys are strings; values are strings or numbers.
  NS::Dictionary* preprocessorMacros() const;
  void setPreprocessorMacros(const NS::Dictionary* preprocessorMacros);
  LanguageVersion languageVersion() const;
  void setLanguageVersion(LanguageVersion languageVersion);

  bool enableLogging() const;
  void setEnableLogging(bool enableLogging);

  MathMode mathMode() const;
  void setMathMode(MathMode mathMode);
  MathFloatingPointFunctions mathFloatingPointFunctions() const;
  void setMathFloatingPointFunctions(MathFloatingPointFunctions mathFloatingPointFunctions);
  // Sets both of the above.
  bool fastMathEnabled() const;
  void setFastMathEnabled(bool fastMathEnabled);

  NS::UInteger maxTotalThreadsPerThreadgroup() const;
  void setMaxTotalThreadsPerThreadgroup(NS::UInteger maxTotalThreadsPerThreadgroup);
  Size requiredThreadsPerThreadgroup() const;
  void setRequiredThreadsPerThreadgroup(Size requiredThreadsPerThreadgroup);

  LibraryType libraryType() const;
  void setLibraryType(LibraryType libraryType);
  // A dynamic library needs one, and any other ignores it.
  NS::String* installName() const;
  void setInstallName(const NS::String* installName);
  // The DynamicLibrary objects that define what the source only declares.
  NS::Array* libraries() const;
  void setLibraries(const NS::Array* libraries);

  // A hint: kernels are always optimised for speed.
  LibraryOptimizationLevel optimizationLevel() const;
  void setOptimizationLevel(LibraryOptimizationLevel optimizationLevel);
};

class INGOT_API FunctionConstant : public NS::Referencing<FunctionConstant> {
 public:
  NS::String* name() const;
  DataType type() const;
  NS::UInteger index() const;
  bool required() const;
};

// A member of a [[stage_in]] argument.
class INGOT_API Attribute : public NS::Referencing<Attribute> {
 public:
  NS::String* name() const;
  NS::UInteger attributeIndex() const;
  DataType attributeType() const;
};

class INGOT_API FunctionReflection : public NS::Referencing<FunctionReflection> {
 public:
  // Every declared binding counts as used: only a pipeline's reflection knows better.
  NS::Array* bindings() const;
};

class INGOT_API Function : public NS::Referencing<Function> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  NS::String* name() const;
  FunctionType functionType() const;
  FunctionOptions options() const;
  // FunctionConstant objects by name.
  NS::Dictionary* functionConstantsDictionary() const;

  // Attribute objects, or nil if there are none.
  NS::Array* stageInputAttributes() const;

  ArgumentEncoder* newArgumentEncoder(NS::UInteger bufferIndex);
  ArgumentEncoder* newArgumentEncoder(NS::UInteger bufferIndex,
                                      const AutoreleasedArgument* reflection);
};

class INGOT_API Library : public NS::Referencing<Library> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  LibraryType type() const;
  NS::String* installName() const;
  NS::Array* functionNames() const;
  FunctionReflection* reflectionForFunction(const NS::String* functionName);

  Function* newFunction(const NS::String* functionName);
  Function* newFunction(const NS::String* name, const FunctionConstantValues* constantValues,
                        NS::Error** error);
  Function* newFunction(const FunctionDescriptor* descriptor, NS::Error** error);
  void newFunction(const NS::String* name, const FunctionConstantValues* constantValues,
                   const NS::Handler<Function*, NS::Error*>& completionHandler);
  void newFunction(const FunctionDescriptor* descriptor,
                   const NS::Handler<Function*, NS::Error*>& completionHandler);

  Function* newIntersectionFunction(const IntersectionFunctionDescriptor* descriptor,
                                    NS::Error** error) {
    return newFunction(descriptor, error);
  }
  void newIntersectionFunction(const IntersectionFunctionDescriptor* descriptor,
                               const NS::Handler<Function*, NS::Error*>& completionHandler) {
    newFunction(descriptor, completionHandler);
  }
};

}  // namespace MTL
