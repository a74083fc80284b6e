#include "npy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <regex>

#include "support/math.hpp"

namespace ingot::tools {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kMaxHeaderBytes = 10'000;  // As NumPy's.
constexpr size_t kDataAlignment = 64;

struct Header {
  const ScalarType* type = nullptr;
  bool isBigEndian = false;
  bool isFortranOrder = false;
  Shape shape;
};

// Leaves the data in `file`.
Result<std::string> takeHeaderText(std::string_view& file) {
  if (file.starts_with("PK")) return invalid("is an .npz archive: save one array with numpy.save");
  if (!file.starts_with(kMagic)) return invalid("is not a .npy file");
  constexpr size_t kLengthAt = kMagic.size() + 2;
  if (file.size() < kLengthAt + sizeof(uint32_t)) return invalid("ends within its header");
  const int version = static_cast<uint8_t>(file[kMagic.size()]);
  if (version < 1 || version > 3) return invalid("has the unknown .npy version {}", version);

  const size_t lengthBytes = version == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, &file[kLengthAt], lengthBytes);
  file.remove_prefix(kLengthAt + lengthBytes);
  if (length > kMaxHeaderBytes) return invalid("has a header of over {} bytes", kMaxHeaderBytes);
  if (length > file.size()) return invalid("ends within its header");
  std::string text(file.substr(0, length));
  file.remove_prefix(length);
  return text;
}

const ScalarType* typeWithCode(std::string_view code) {
  if (code == calls::exactType().numpyCode) return &calls::exactType();
  const auto known = std::ranges::find(calls::scalarTypes(), code, &ScalarType::numpyCode);
  return code.empty() || known == calls::scalarTypes().end() ? nullptr : &*known;
}

// The text is a Python dictionary.
Result<Header> parseHeader(const std::string& text) {
  const auto find = [&](const char* key, const char* value) {
    std::smatch match;
    std::regex_search(text, match, std::regex(fmt::format(R"(['"]{}['"]\s*:\s*{})", key, value)));
    return match;
  };
  const std::smatch type = find("descr", R"(['"]([<>|=]?)([^'"]*)['"])");
  const std::smatch order = find("fortran_order", "(True|False)");
  const std::smatch shape = find("shape", R"(\(([0-9L, ]*)\))");
  if (!find("descr", R"(\[)").empty())
    return invalid("holds a structured array, not plain numbers");
  if (type.empty() || order.empty() || shape.empty()) return invalid("has a damaged header");

  const ScalarType* known = typeWithCode(type.str(2));
  if (known == nullptr) {
    return invalid("has the dtype '{}{}', which is none of bool, the integers and the floats",
                   type.str(1), type.str(2));
  }
  Header header{known, type.str(1) == ">", order.str(1) == "True"};
  const std::regex digits("[0-9]+");
  for (std::sregex_iterator at(shape[1].first, shape[1].second, digits), end; at != end; ++at)
    header.shape.push_back(std::strtoull(at->str().c_str(), nullptr, 10));
  return header;
}

// Where C's order has the element that Fortran's has at `index`.
uint64_t transposed(uint64_t index, const Shape& shape) {
  uint64_t result = 0;
  for (const uint64_t length : shape) {
    result = result * length + index % length;
    index /= length;
  }
  return result;
}

const ScalarType& typeThatHolds(const Values& values) {
  if (const ScalarType* common = values.layout.commonType())
    return common->numpyCode.empty() ? calls::scalarType(abi::DataType::Float) : *common;
  for (uint64_t i = 0; i < values.count(); ++i) {
    if (values.fieldOf(i).type->isInteger() && std::abs(values.at(i)) > calls::kGreatestExactDouble)
      return calls::exactType();
  }
  return calls::scalarType(abi::DataType::None);
}

}  // namespace

Result<Values> decodeNpy(std::string_view file) {
  INGOT_LET(header, takeHeaderText(file).and_then(parseHeader));
  const uint64_t size = header.type->size;
  const uint64_t count = productOf(header.shape);
  if (productOf({count, size}) != file.size()) {
    return invalid("has {} bytes of data, which is not what {} in the shape ({}) takes",
                   file.size(), header.type->numpyName, fmt::join(header.shape, ", "));
  }
  INGOT_LET(values, Values::create(Layout::of(*header.type), header.shape));
  for (uint64_t i = 0; i < count; ++i) {
    std::byte* to = &values.bytes[size * (header.isFortranOrder ? transposed(i, header.shape) : i)];
    std::memcpy(to, &file[size * i], size);
    if (header.isBigEndian) std::reverse(to, to + size);
  }
  return std::move(values);
}

Result<std::string> encodeNpy(const Values& values) {
  const ScalarType& type = typeThatHolds(values);
  INGOT_LET(plain, Values::create(Layout::of(type), values.shape));
  for (uint64_t i = 0; i < plain.count(); ++i) plain.set(i, values.at(i));

  std::string header =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{}), }}", type.numpyCode,
                  fmt::join(values.shape, ", "), values.shape.size() == 1 ? "," : "");
  constexpr size_t kPrefixBytes = kMagic.size() + 4;
  header.resize(alignUp(kPrefixBytes + header.size() + 1, kDataAlignment) - kPrefixBytes, ' ');
  header.back() = '\n';
  std::string file(kMagic);
  file += {1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  file += header;
  return file.append(reinterpret_cast<const char*>(plain.bytes.data()), plain.bytes.size());
}

}  // namespace ingot::tools
