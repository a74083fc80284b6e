#include "trace/injection/payloads.hpp"

#include "support/math.hpp"

namespace ingot::trace {
namespace {

using Kind = PayloadType::Kind;
using Bytes = PayloadDecoder::Bytes;

// The rest of an event's room is for its name.
constexpr size_t kMaxFieldBytes = kMaxTextBytes / 4 * 3;

// Where a size is not given, the type or a terminator ends the value.
Bytes bytesAt(const void* start, size_t size = SIZE_MAX) {
  if (start == nullptr) return {};
  return {static_cast<const std::byte*>(start), std::min<size_t>(size, UINT32_MAX)};
}

template <class T>
T load(Bytes bytes) {
  T value{};
  std::memcpy(static_cast<void*>(&value), bytes.data(), std::min(sizeof(T), bytes.size()));
  return value;
}

double realOf(Bytes bytes) {
  switch (bytes.size()) {
    case 2: return load<_Float16>(bytes);
    case 4: return load<float>(bytes);
    case 8: return load<double>(bytes);
    default: return static_cast<double>(load<long double>(bytes));
  }
}

std::string hexOf(Bytes bytes) {
  std::string text;
  for (const std::byte byte : bytes.first(std::min(bytes.size(), kMaxFieldBytes))) {
    for (const int shift : {4, 0}) text += "0123456789abcdef"[static_cast<int>(byte) >> shift & 15];
  }
  return text;
}

std::string stringOf(Bytes bytes, uint64_t width) {
  std::string text;
  for (; !bytes.empty() && text.size() <= kMaxFieldBytes; bytes = bytes.subspan(width)) {
    auto point = load<char32_t>(bytes.first(width));
    if (point == 0) break;
    if (width == 1) {
      text += static_cast<char>(point);
      continue;
    }
    const auto next = load<char16_t>(bytes.subspan(width));
    if (width == 2 && point >> 10 == 0x36 && next >> 10 == 0x37) {
      point = 0x10000 + ((point & 0x3ff) << 10 | (next & 0x3ff));
      bytes = bytes.subspan(width);
    }
    appendCodePoint(text, point);
  }
  return text;
}

// Empty unless enumerators account for all of the value.
std::string nameOf(const PayloadType& type, uint64_t value) {
  const uint64_t mask = UINT64_MAX >> (64 - 8 * type.size);
  std::string flags;
  uint64_t named = 0;
  for (const auto& enumerator : type.enumerators) {
    const uint64_t bits = enumerator.value & mask;
    if (bits == value) return enumerator.name;
    if (!enumerator.isFlag || bits == 0 || (value & bits) != bits) continue;
    flags += (flags.empty() ? "" : " | ") + enumerator.name;
    named |= bits;
  }
  return named == value ? flags : "";
}

}  // namespace

void PayloadDecoder::add(const PayloadType& type, const void* payload, size_t size,
                         const std::string& key) {
  const Bytes bytes = bytesAt(payload, size);
  const bool hasSize = size != SIZE_MAX;
  if (type.kind == Kind::Struct) {
    addStruct(type, bytes, "");
  } else if (type.kind == Kind::Character && !hasSize) {
    addRun(type, bytes, key, std::nullopt);
  } else if (hasSize && type.size != 0 && (size != type.size || type.kind == Kind::Character)) {
    addRun(type, bytes, key, size / type.size);
  } else {
    addValue(type, bytes, key);
  }
}

void PayloadDecoder::add(const Field& field) {
  std::array<char, 32> digits;
  const std::string_view value = std::visit(
      [&]<class T>(T given) -> std::string_view {
        if constexpr (std::is_same_v<T, std::string_view>) {
          return lastText_ = given;
        } else {
          return {digits.begin(), std::to_chars(digits.begin(), digits.end(), given).ptr};
        }
      },
      field.value);
  isFull_ = isFull_ || fields_.size() + field.key.size() + value.size() > kMaxFieldBytes;
  if (isFull_) return;
  const auto tag = static_cast<char>(static_cast<size_t>(FieldTag::Text) + field.value.index());
  fields_.append({'\0', tag}).append(field.key).append({'\0'}).append(value);
}

std::string PayloadDecoder::textNamed(std::string_view name) const {
  using namespace std::string_view_literals;
  return std::string(name).append(fields_).append(isFull_ ? "\0truncated\0yes"sv : ""sv);
}

PayloadDecoder::Taken PayloadDecoder::addValue(const PayloadType& type, Bytes bytes,
                                               const std::string& key) {
  if (type.size > bytes.size()) return std::nullopt;
  if (type.kind == Kind::Struct) return addStruct(type, bytes, key + ".");
  if (type.size == 0) return std::nullopt;
  bytes = bytes.first(type.size);
  const auto bits = load<uint64_t>(bytes);
  switch (type.kind) {
    case Kind::Signed: {
      const uint64_t unused = 64 - 8 * type.size;
      add({key, static_cast<int64_t>(bits << unused) >> unused});
      break;
    }
    case Kind::Unsigned: add({key, bits}); break;
    case Kind::Real: add({key, realOf(bytes)}); break;
    case Kind::Bfloat:
      add({key, double{std::bit_cast<float>(static_cast<uint32_t>(bits << 16))}});
      break;
    case Kind::RegisteredString: add({key, textOf(load<nvtxStringHandle_t>(bytes))}); break;
    case Kind::Enum: {
      const std::string name = nameOf(type, bits);
      add(name.empty() ? Field{key, bits} : Field{key, name});
      break;
    }
    default: add({key, hexOf(bytes)});
  }
  return type.size;
}

PayloadDecoder::Taken PayloadDecoder::addStruct(const PayloadType& type, Bytes bytes,
                                                const std::string& key) {
  // Of each member, for the later ones whose length or kind it gives.
  std::vector<uint64_t> values;
  uint64_t end = 0;
  for (const PayloadType::Member& member : type.members) {
    const uint64_t offset =
        member.offset != 0 ? member.offset : alignUp(end, type.alignmentOf(member));
    if (offset > bytes.size() || isFull_) return std::nullopt;
    const Bytes rest = bytes.subspan(offset);
    const size_t before = fields_.size();
    lastText_.clear();
    const Taken taken = addMember(member, rest, key + member.name, values);
    if (!taken) return std::nullopt;
    end = offset + *taken;
    values.push_back(load<uint64_t>(rest.first(*taken)));

    const uint64_t role =
        member.flags & (NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE | NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP);
    if (role == NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP) time_ = values.back();
    if (role == NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE) message_ = lastText_;
    if (role != 0 || (member.flags & NVTX_PAYLOAD_ENTRY_FLAG_HIDE) != 0) fields_.resize(before);
  }
  return type.size != 0 ? type.size : std::min(alignUp(end, type.alignment), bytes.size());
}

PayloadDecoder::Taken PayloadDecoder::addMember(const PayloadType::Member& member, Bytes bytes,
                                                const std::string& key,
                                                std::span<const uint64_t> earlier) {
  const PayloadType& type = *member.type;
  const bool isString = type.kind == Kind::Character;
  const std::optional<uint64_t> other =
      member.detail < earlier.size() ? std::optional(earlier[member.detail]) : std::nullopt;
  const auto addFrom = [&](Bytes from) -> Taken {
    switch (member.arrayKind()) {
      case NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE: return addRun(type, from, key, member.detail);
      case NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_ZERO_TERMINATED: return addRun(type, from, key, {});
      case NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_INDEX:
        return other ? addRun(type, from, key, other) : std::nullopt;
      default: break;
    }
    if (isString)
      return addRun(type, from, key, member.detail != 0 ? Taken(member.detail) : Taken());
    if (type.kind != Kind::Union || !other || *other >= type.members.size() ||
        type.size > from.size())
      return addValue(type, from, key);
    const PayloadType::Member& chosen = type.members[*other];
    addMember(chosen, from, key + "." + chosen.name, {});
    return type.size;
  };
  if (!member.isPointer()) return addFrom(bytes);
  if (bytes.size() < sizeof(void*)) return std::nullopt;
  addFrom(bytesAt(load<const void*>(bytes)));
  return sizeof(void*);
}

PayloadDecoder::Taken PayloadDecoder::addRun(const PayloadType& type, Bytes bytes,
                                             const std::string& key,
                                             std::optional<uint64_t> count) {
  if (type.size == 0) return std::nullopt;
  const uint64_t room = bytes.size() / type.size;
  uint64_t length = count.value_or(0);
  const auto isZero = [](std::byte byte) { return byte == std::byte{}; };
  while (!count && length < room &&
         !std::ranges::all_of(bytes.subspan(length * type.size, type.size), isZero)) {
    ++length;
  }
  if (length > room || (!count && length == room)) return std::nullopt;
  bytes = bytes.first(length * type.size);
  if (type.kind == Kind::Character) {
    add({key, stringOf(bytes, type.size)});
  } else if (type.kind == Kind::Bytes) {
    add({key, hexOf(bytes)});
  } else {
    for (uint64_t i = 0; i < length && !isFull_; ++i)
      addValue(type, bytes.subspan(i * type.size, type.size), key + "[" + std::to_string(i) + "]");
  }
  return bytes.size() + (count ? 0 : type.size);
}

std::string textWithPayloads(uint16_t domain, std::string_view name,
                             const nvtxPayloadData_t* payloads, size_t count,
                             std::string_view key) {
  PayloadDecoder decoder;
  for (size_t i = 0; payloads != nullptr && i < count; ++i) {
    const PayloadType* type = findPayloadType(domain, payloads[i].schemaId);
    if (type == nullptr) continue;
    if (name.empty()) name = type->name;
    decoder.add(*type, payloads[i].payload, payloads[i].size,
                std::string(key) + (i == 0 ? "" : " " + std::to_string(i)));
  }
  return decoder.textNamed(decoder.message() ? *decoder.message() : name);
}

}  // namespace ingot::trace
