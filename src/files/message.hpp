// Structs as Protocol Buffers messages. One function describes a struct in both directions:
//
//   void fields(auto& io, Is<Point> auto& point) { io(1, point.x); io(2, point.y); }
//
// A reader skips numbers that it does not know, and leaves an absent field at its default.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <concepts>
#include <limits>
#include <map>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <stdexcept>
#include <vector>

#include "abi/reflection.hpp"
#include "files/container.hpp"

namespace ingot::files {

template <class T, class Struct>
concept Is = std::same_as<std::remove_const_t<T>, Struct>;

template <class T>
concept Scalar = std::integral<T> || std::is_enum_v<T>;

inline constexpr unsigned kMaxTypeDepth = 256;

// A type is written out where it first occurs, and is a number after that: types are numbered as
// their messages end. So shared types stay shared, and no file can make one contain itself.
class MessageWriter {
 public:
  template <class T>
  static std::string encode(const T& value) {
    std::string bytes;
    TypeNumbers types;
    MessageWriter writer(bytes, types);
    fields(writer, value);
    return bytes;
  }

  template <class T>
  void operator()(uint32_t number, const T& value) {
    if constexpr (Scalar<T>) {
      writer_.add_uint64(number, static_cast<uint64_t>(value));
    } else {
      std::string bytes;
      MessageWriter nested(bytes, types_);
      fields(nested, value);
      writer_.add_message(number, bytes);
    }
  }
  void operator()(uint32_t number, const std::string& text) { writer_.add_bytes(number, text); }
  void operator()(uint32_t number, const std::vector<std::byte>& bytes) {
    writer_.add_bytes(number, reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
  template <size_t Size>
  void operator()(uint32_t number, const std::bitset<Size>& bits) {
    (*this)(number, bits.to_ullong());
  }
  template <class T>
  void operator()(uint32_t number, const std::optional<T>& value) {
    if (value) (*this)(number, *value);
  }
  template <class T>
  void operator()(uint32_t number, const std::shared_ptr<const T>& value) {
    if (value) (*this)(number, *value);
  }
  template <class T>
  void operator()(uint32_t number, const std::vector<T>& values) {
    for (const T& value : values) (*this)(number, value);
  }
  template <class Key, class T>
  void operator()(uint32_t number, const std::map<Key, T>& values) {
    for (const auto& pair : values) (*this)(number, pair);
  }
  void operator()(uint32_t number, const abi::TypeRef& type);

 private:
  using TypeNumbers = std::map<const abi::Type*, size_t>;

  MessageWriter(std::string& bytes, TypeNumbers& types) : writer_(bytes), types_(types) {}

  protozero::pbf_writer writer_;
  TypeNumbers& types_;
};

// Thrown while decoding, and caught by MessageReader::decode.
inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

// Calls `validate(value)`, where a struct has one, once the struct's message ends.
class MessageReader {
 public:
  template <class T>
  static Result<T> decode(std::string_view bytes, T value = {}) {
    try {
      Types types;
      MessageReader({bytes.data(), bytes.size()}, types).readMessage(value);
      return value;
    } catch (const protozero::exception&) {
      return fail(ErrorKind::InvalidArgument, "is damaged: a field is malformed");
    } catch (const std::invalid_argument& broken) {
      return fail(ErrorKind::InvalidArgument, "is damaged: {}", broken.what());
    }
  }

  template <class T>
  void operator()(uint32_t number, T& value) {
    if (isPending_ && number == reader_.tag()) {
      isPending_ = false;
      read(value);
    }
  }

 private:
  struct Types {
    std::vector<abi::TypeRef> numbered;
    std::map<const abi::Type*, unsigned> depths;
    unsigned open = 0;  // How many of their messages enclose the one being read.
  };

  MessageReader(protozero::data_view bytes, Types& types) : reader_(bytes), types_(types) {}

  template <class T>
  void readMessage(T& value) {
    while (reader_.next()) {
      isPending_ = true;
      fields(*this, value);
      if (isPending_) reader_.skip();
    }
    if constexpr (requires { validate(*this, value); }) validate(*this, value);
  }

  bool holdsNumber() const { return reader_.has_wire_type(protozero::pbf_wire_type::varint); }

  uint64_t readNumber(uint64_t max) {
    require(holdsNumber(), "a field should be a number");
    const uint64_t number = reader_.get_uint64();
    require(number <= max, "a number is out of range");
    return number;
  }

  protozero::data_view readBytes() {
    require(reader_.has_wire_type(protozero::pbf_wire_type::length_delimited),
            "a field should be bytes");
    return reader_.get_view();
  }

  template <class T>
  void read(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(readNumber(std::numeric_limits<std::underlying_type_t<T>>::max()));
    } else if constexpr (std::integral<T>) {
      value = static_cast<T>(readNumber(std::numeric_limits<T>::max()));
    } else {
      MessageReader(readBytes(), types_).readMessage(value);
    }
  }
  void read(std::string& text) { text = readBytes().to_string(); }
  template <size_t Size>
  void read(std::bitset<Size>& bits) {
    bits = readNumber(std::bitset<Size>().set().to_ullong());
  }
  template <class T>
  void read(std::optional<T>& value) {
    read(value.emplace());
  }
  template <class T>
  void read(std::vector<T>& values) {
    read(values.emplace_back());
  }
  template <class Key, class T>
  void read(std::map<Key, T>& values) {
    std::pair<Key, T> pair{};
    read(pair);
    require(values.insert(std::move(pair)).second, "an entry occurs twice");
  }
  void read(abi::TypeRef& type);

  protozero::pbf_reader reader_;
  Types& types_;
  bool isPending_ = false;  // The reader is at a field that nothing has taken yet.
};

template <class Pair>
  requires requires(Pair pair) { pair.first, pair.second; }
void fields(auto& io, Pair& pair) {
  io(1, pair.first);
  io(2, pair.second);
}

// A compressed message, which a reader leaves as it is until it is needed.
template <class T>
std::string pack(const T& value) {
  return compress(MessageWriter::encode(value));
}

template <class T>
Result<T> unpack(std::string_view packed) {
  INGOT_LET(bytes, decompress(packed));
  return MessageReader::decode<T>(bytes);
}

}  // namespace ingot::files
