#include "value_syntax.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>
#include <random>

#include "files/disk.hpp"
#include "npy.hpp"
#include "png.hpp"

namespace ingot::tools {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  return CLI::detail::split(text, separator);
}

Result<uint64_t> parseWhole(const std::string& text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && *end == '\0') return value;
  return invalid("'{}' is not a whole number of at most 64 bits", text);
}

bool isFile(const std::string& text) { return text.ends_with(".npy") || text.ends_with(".npz"); }

Result<Values> readFile(const std::string& path) {
  INGOT_LET(bytes, files::readFile(path));
  return files::naming(path, decodeNpy(bytes));
}

Result<Values> readPicture(const std::string& path, const Layout& layout) {
  if (layout.fields.size() != 4 || layout.commonType() == nullptr)
    return invalid(
        "a PNG file fills a texture, or elements of four numbers such as float4 or uchar4");
  INGOT_LET(bytes, files::readFile(path));
  return files::naming(path, decodePng(bytes, layout));
}

// Structs whose members differ in type come as --save writes them: a wide float for each number.
Result<Values> convertToStructs(const Values& file, const std::string& path, const Layout& layout) {
  const bool isExact = file.layout.commonType() == &calls::exactType();
  if (!isExact && file.layout.commonType() != &calls::scalarType(abi::DataType::None)) {
    return invalid(
        "its members differ in type: give a float64 for each, or the bytes as NAME:uchar={}", path);
  }
  INGOT_LET(values, Values::create(layout, file.shape));
  for (uint64_t i = 0; i < values.count(); ++i) {
    const ScalarType& type = *values.fieldOf(i).type;
    if (!type.holds(file.at(i))) {
      return invalid("{}{}: {}", path, values.pathOf(i),
                     type.refuse(file.format(i)).value().message);
    }
    if (!isExact && type.isInteger() && std::abs(file.at(i)) > calls::kGreatestExactDouble) {
      return invalid("{}{}: float64 rounds integers of this size: use longdouble", path,
                     values.pathOf(i));
    }
    values.set(i, file.at(i));
  }
  return std::move(values);
}

Result<Values> convert(Values file, const std::string& path, const Layout& layout) {
  const ScalarType* held = file.layout.commonType();
  const ScalarType* wanted = layout.commonType();
  if (wanted == held && layout.size == held->size) return file;
  if (wanted == nullptr) return convertToStructs(file, path, layout);
  if (wanted->numpyCode.empty()) wanted = &calls::scalarType(abi::DataType::Float);
  if (wanted != held) {
    return invalid("{} holds {}, not {}: save it with .astype('{}')", path, held->numpyName,
                   wanted->numpyName, wanted->numpyName);
  }
  INGOT_LET(values, Values::create(layout, file.shape));
  for (uint64_t i = 0; i < values.count(); ++i) values.set(i, file.at(i));
  return std::move(values);
}

Result<Values> createElements(const Layout& layout, Shape shape) {
  if (layout.fields.size() > 1) shape.push_back(layout.fields.size());
  return Values::create(layout, std::move(shape));
}

// A narrow integer wraps round.
Number counted(uint64_t i, const ScalarType& type) {
  return type.isInteger() ? std::fmod(Number(i), type.greatest + 1) : i;
}

// The standard fixes this engine's output, but not that of its distributions.
Number drawn(std::mt19937& engine, const ScalarType& type) {
  const Number fraction = std::ldexp(Number(engine() >> 8), -24);
  if (!type.isInteger()) return fraction;
  return std::floor(fraction * std::min<Number>(type.greatest + 1, 100));
}

// This is the Box-Muller transform.
Number drawnNormally(std::mt19937& engine) {
  const auto fraction = [&] { return std::ldexp(static_cast<double>(engine()) + 0.5, -32); };
  const double radius = std::sqrt(-2 * std::log(fraction()));
  return radius * std::cos(2 * std::numbers::pi * fraction());
}

Result<Values> generate(const std::vector<std::string>& words, const Layout& layout) {
  const std::string& kind = words[0];
  const bool isSeeded = kind == "random" || kind == "normal";
  const bool isKnown = isSeeded || kind == "zeros" || kind == "ones" || kind == "iota";
  if (!isKnown || words.size() > (isSeeded ? 3 : 2))
    return invalid(
        "the generators are zeros:N, ones:N, iota:N, random:N[:SEED] and normal:N[:SEED]");
  const auto isInteger = [](const Layout::Field& field) { return field.type->isInteger(); };
  if (kind == "normal" && std::ranges::any_of(layout.fields, isInteger))
    return invalid("normal:N gives floats, and a {} holds integers", layout.name);
  INGOT_LET(shape, parseShape(words[1]));
  INGOT_LET(seed, parseWhole(words.size() > 2 ? words[2] : "0"));
  INGOT_LET(values, createElements(layout, shape));
  const auto fill = [&](auto next) {
    for (uint64_t i = 0; i < values.count(); ++i) values.set(i, next(i, *values.fieldOf(i).type));
  };
  std::mt19937 engine(seed);
  if (kind == "ones") fill([](uint64_t, const ScalarType&) { return 1; });
  if (kind == "iota") fill(counted);
  if (kind == "random") fill([&](uint64_t, const ScalarType& type) { return drawn(engine, type); });
  if (kind == "normal") fill([&](uint64_t, const ScalarType&) { return drawnNormally(engine); });
  return std::move(values);
}

Status setNumbers(Values& values, uint64_t first, const std::vector<std::string>& numbers) {
  for (size_t i = 0; i < numbers.size(); ++i) {
    INGOT_LET(number, values.fieldOf(first + i).type->parse(numbers[i]));
    values.set(first + i, number);
  }
  return {};
}

}  // namespace

bool isPicture(const std::string& path) { return CLI::detail::to_lower(path).ends_with(".png"); }

Result<Shape> parseShape(const std::string& text) {
  Shape shape;
  for (const std::string& word : split(text, text.find('x') != std::string::npos ? 'x' : ',')) {
    INGOT_LET(length, parseWhole(word));
    if (length == 0) return invalid("a size cannot be 0");
    shape.push_back(length);
  }
  return shape;
}

Result<Values> parseValues(const std::string& text, const Layout& layout) {
  if (isPicture(text)) return readPicture(text, layout);
  if (isFile(text)) {
    INGOT_LET(file, readFile(text));
    return convert(std::move(file), text, layout);
  }
  if (const auto words = split(text, ':'); words.size() > 1) return generate(words, layout);
  const std::vector<std::string> numbers = split(text, ',');
  INGOT_LET(values, Values::create(layout, {numbers.size()}));
  if (layout.fields.size() > 1) values.shape = {values.elements(), layout.fields.size()};
  INGOT_TRY(setNumbers(values, 0, numbers));
  return std::move(values);
}

Result<Values> parseExpected(const std::string& text, const Layout& layout) {
  return isFile(text) ? readFile(text) : parseValues(text, layout);
}

Status setMember(Values& values, const std::string& path, const std::string& text) {
  const auto& fields = values.layout.fields;
  const auto isWithin = [&](const Layout::Field& field) {
    return field.path == path || field.path.starts_with(path + ".") ||
           field.path.starts_with(path + "[");
  };
  const size_t count = std::ranges::count_if(fields, isWithin);
  if (count == 0) {
    std::vector<std::string> members;
    for (const Layout::Field& field : fields) {
      const std::string member = field.path.substr(0, field.path.find('['));
      if (!member.empty() && (members.empty() || members.back() != member))
        members.push_back(member);
    }
    if (members.empty()) return invalid("a {} has no members", values.layout.name);
    return invalid("there is no {}: the members are {}", path, fmt::join(members, " "));
  }
  const std::vector<std::string> numbers = split(text, ',');
  if (numbers.size() != count)
    return invalid("{} takes {} numbers, not {}", path, count, numbers.size());
  return setNumbers(values, std::ranges::find_if(fields, isWithin) - fields.begin(), numbers);
}

Result<runtime::Extent> parseExtent(const char* flag, const std::string& text) {
  const auto shape = parseShape(text);
  if (!shape) return invalid("{}: {}", flag, shape.error().message);
  runtime::Extent extent{1, 1, 1};
  if (shape->size() > extent.size()) return invalid("{} takes at most three sizes", flag);
  std::ranges::copy(*shape, extent.begin());
  return extent;
}

}  // namespace ingot::tools
