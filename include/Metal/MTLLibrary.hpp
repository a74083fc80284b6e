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

enum CompileSymbolVisibility : NS::Integer {
  CompileSymbolVisibilityDefault = 0,
  CompileSymbolVisibilityHidden = 1,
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

extern INGOT_API NS::String* const LibraryErrorDomain INGOT_TEXT("MTLLibraryErrorDomain");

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

// Says how to compile a source. The defaults are fast maths and version 3.2 of the language.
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
  // Setting this sets both the math mode and the floating-point functions.
  bool fastMathEnabled() const;
  void setFastMathEnabled(bool fastMathEnabled);
  // Arithmetic is neither reordered nor fused, so an expression gives the same bits in any kernel.
  bool preserveInvariance() const;
  void setPreserveInvariance(bool preserveInvariance);

  NS::UInteger maxTotalThreadsPerThreadgroup() const;
  void setMaxTotalThreadsPerThreadgroup(NS::UInteger maxTotalThreadsPerThreadgroup);
  Size requiredThreadsPerThreadgroup() const;
  void setRequiredThreadsPerThreadgroup(Size requiredThreadsPerThreadgroup);

  LibraryType libraryType() const;
  void setLibraryType(LibraryType libraryType);
  // A dynamic library needs an install name, and any other library ignores it.
  NS::String* installName() const;
  void setInstallName(const NS::String* installName);
  // The array holds the DynamicLibrary objects that define what the source only declares.
  NS::Array* libraries() const INGOT_OF(DynamicLibrary);
  void setLibraries(const NS::Array* libraries);

  // These are only hints: a dynamic library exports every function with external linkage, and a
  // symbol that is undefined is an error only when a pipeline needs it.
  CompileSymbolVisibility compileSymbolVisibility() const;
  void setCompileSymbolVisibility(CompileSymbolVisibility compileSymbolVisibility);
  bool allowReferencingUndefinedSymbols() const;
  void setAllowReferencingUndefinedSymbols(bool allowReferencingUndefinedSymbols);

  // This is only a hint: kernels are always optimised for speed.
  LibraryOptimizationLevel optimizationLevel() const;
  void setOptimizationLevel(LibraryOptimizationLevel optimizationLevel);
};

// Describes one function constant of a function.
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
  // Every declared attribute counts as used.
  bool isActive() const { return true; }
  bool isPatchData() const { return false; }
  bool isPatchControlPointData() const { return false; }
};

class INGOT_API FunctionReflection : public NS::Referencing<FunctionReflection> {
 public:
  // Every declared binding counts as used: only a pipeline's reflection knows better.
  NS::Array* bindings() const INGOT_OF(Binding);
};

// A kernel, or a visible or intersection function, with the values of its function constants. It
// has no machine code until it is part of a pipeline.
class INGOT_PROTOCOL Function : public NS::Referencing<Function> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  NS::String* name() const;
  FunctionType functionType() const;
  FunctionOptions options() const;
  // The dictionary maps names to FunctionConstant objects.
  NS::Dictionary* functionConstantsDictionary() const INGOT_OF(NS::String, FunctionConstant);

  // The array holds Attribute objects. It is nil if there are none.
  NS::Array* stageInputAttributes() const INGOT_OF(Attribute);

  ArgumentEncoder* newArgumentEncoder(NS::UInteger bufferIndex)
      INGOT_OBJC("newArgumentEncoderWithBufferIndex:");
  ArgumentEncoder* newArgumentEncoder(NS::UInteger bufferIndex,
                                      const AutoreleasedArgument* reflection)
      INGOT_OBJC("newArgumentEncoderWithBufferIndex:reflection:");
};

// The functions of a source or a file. A kernel that a source makes from a template is compiled
// when it is first asked for, so its errors appear then.
class INGOT_PROTOCOL Library : public NS::Referencing<Library> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  LibraryType type() const;
  NS::String* installName() const;
  NS::Array* functionNames() const INGOT_OF(NS::String);
  FunctionReflection* reflectionForFunction(const NS::String* functionName)
      INGOT_OBJC("reflectionForFunctionWithName:");

  Function* newFunction(const NS::String* functionName) INGOT_OBJC("newFunctionWithName:");
  Function* newFunction(const NS::String* name, const FunctionConstantValues* constantValues,
                        NS::Error** error) INGOT_OBJC("newFunctionWithName:constantValues:error:");
  Function* newFunction(const FunctionDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("newFunctionWithDescriptor:error:");
  void newFunction(const NS::String* name, const FunctionConstantValues* constantValues,
                   const NS::Handler<Function*, NS::Error*>& completionHandler)
      INGOT_OBJC("newFunctionWithName:constantValues:completionHandler:");
  void newFunction(const FunctionDescriptor* descriptor,
                   const NS::Handler<Function*, NS::Error*>& completionHandler)
      INGOT_OBJC("newFunctionWithDescriptor:completionHandler:");

  Function* newIntersectionFunction(const IntersectionFunctionDescriptor* descriptor,
                                    NS::Error** error)
      INGOT_OBJC("newIntersectionFunctionWithDescriptor:error:") {
    return newFunction(descriptor, error);
  }
  void newIntersectionFunction(const IntersectionFunctionDescriptor* descriptor,
                               const NS::Handler<Function*, NS::Error*>& completionHandler)
      INGOT_OBJC("newIntersectionFunctionWithDescriptor:completionHandler:") {
    newFunction(descriptor, completionHandler);
  }
};

}  // namespace MTL
