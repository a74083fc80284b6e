// What the checks find, on its way to `ingot check` or else to stderr.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/config.hpp"

namespace ingot {

// The kinds that are warnings: about code that is right here, and may be wrong on Apple's GPUs.
inline constexpr const char* kLargeTanh = "large-tanh";
inline constexpr const char* kLargeGroup = "large-group";

struct Finding {
  std::string kind;
  std::string kernel;
  std::string file;
  uint32_t line = 0;
  std::string identity;  // Findings of one kind and kernel are repeats if this is equal too.
  std::string message;
  uint64_t count = 1;

  bool isWarning() const { return kind == kLargeTanh || kind == kLargeGroup; }
};

// Whether this process runs under `ingot check`.
bool isUnderCheck();

// What that command's --strict and --max-group-size ask for.
bool isStrict();
unsigned groupSizeToWarnAbove();

// Whether it looks for misuse of the API: then, or with MTL_DEBUG_LAYER.
bool checksApi();

// For an error that the program is told of anyway.
void noteRefusal(const std::string& message);

void reportFinding(const Finding& finding);
void printFinding(const Finding& finding);
bool hasPrintedFinding();

// For what Ingot would let pass. It does nothing unless checksApi().
void reportMisuse(const char* kind, const std::string& message, const std::string& kernel = "");

// Those in the text of a findings file, with repeats counted. A line that is damaged is skipped.
std::vector<Finding> parseFindings(const std::string& text);

std::string toJson(const std::vector<Finding>& findings);

}  // namespace ingot
