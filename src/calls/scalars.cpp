#include "calls/scalars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <new>

namespace ingot::calls {
namespace {

using abi::DataType;

template <class T>
Number load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(std::byte* to, Number number) {
  const auto value = static_cast<T>(number);
  std::memcpy(to, &value, sizeof value);
}

Number loadBfloat(const std::byte* from) {
  return std::bit_cast<float>(static_cast<uint32_t>(load<uint16_t>(from)) << 16);
}

void storeBfloat(std::byte* to, Number number) {
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(number));
  const uint32_t toNearestEven = 0x7fff + (bits >> 16 & 1);
  store<uint16_t>(to, std::isnan(number) ? 0x7fc0 : (bits + toNearestEven) >> 16);
}

template <class T>
constexpr ScalarType describe(DataType type, std::string_view code, std::string_view name) {
  ScalarType described{type, code, name, sizeof(T), 0, 0, load<T>, store<T>};
  if constexpr (std::is_integral_v<T>) {
    described.least = std::numeric_limits<T>::min();
    described.greatest = std::numeric_limits<T>::max();
  }
  return described;
}

constexpr std::array kTypes{
    ScalarType{DataType::Bool, "b1", "bool", 1, 0, 1, load<uint8_t>, store<uint8_t>},
    describe<int8_t>(DataType::Char, "i1", "int8"),
    describe<uint8_t>(DataType::UChar, "u1", "uint8"),
    describe<int16_t>(DataType::Short, "i2", "int16"),
    describe<uint16_t>(DataType::UShort, "u2", "uint16"),
    describe<int32_t>(DataType::Int, "i4", "int32"),
    describe<uint32_t>(DataType::UInt, "u4", "uint32"),
    describe<int64_t>(DataType::Long, "i8", "int64"),
    describe<uint64_t>(DataType::ULong, "u8", "uint64"),
    describe<_Float16>(DataType::Half, "f2", "float16"),
    ScalarType{DataType::BFloat, "", "", 2, 0, 0, loadBfloat, storeBfloat},
    describe<float>(DataType::Float, "f4", "float32"),
    describe<double>(DataType::None, "f8", "float64"),
};

}  // namespace

std::span<const ScalarType> scalarTypes() { return kTypes; }

// Copying its bytes would take x86-64's padding along, which holds whatever was on the stack.
const ScalarType& exactType() {
  static constexpr ScalarType kExact = [] {
    ScalarType type = describe<Number>(DataType::None, "f16", "longdouble");
    type.store = [](std::byte* to, Number number) { new (to) Number(number); };
    return type;
  }();
  return kExact;
}

const ScalarType& scalarType(DataType scalar) {
  return *std::ranges::find(kTypes, scalar, &ScalarType::dataType);
}

std::string ScalarType::name() const {
  return dataType == DataType::None ? "double" : abi::nameOf(dataType);
}

std::string ScalarType::format(Number value) const {
  if (isInteger()) return fmt::format("{:.0f}", value);
  if (size == sizeof(Number)) return fmt::to_string(value);
  if (size == sizeof(double)) return fmt::to_string(static_cast<double>(value));
  return fmt::to_string(static_cast<float>(value));
}

Result<Number> ScalarType::parse(const std::string& text) const {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  char* end = nullptr;
  const Number value = std::strtold(text.c_str(), &end);
  if (text.empty() || *end != '\0') return invalid("'{}' is not a number", text);
  if (isInteger() && !holds(value)) return refuse(text);
  return value;
}

bool ScalarType::holds(Number value) const {
  if (isInteger()) return value >= least && value <= greatest && value == std::trunc(value);
  alignas(Number) std::array<std::byte, sizeof(Number)> bytes{};
  store(bytes.data(), value);
  return std::isinf(load(bytes.data())) == std::isinf(value);
}

tl::unexpected<Error> ScalarType::refuse(std::string_view text) const {
  if (!isInteger()) return invalid("{} is too large for the type {}", text, name());
  return invalid("{} does not fit the type {}, which holds whole numbers from {} to {}", text,
                 name(), format(least), format(greatest));
}

}  // namespace ingot::calls
