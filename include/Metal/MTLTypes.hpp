#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

#pragma pack(push, 1)
struct Origin {
  static Origin Make(NS::UInteger x, NS::UInteger y, NS::UInteger z) { return {x, y, z}; }

  Origin() = default;
  Origin(NS::UInteger x, NS::UInteger y, NS::UInteger z) : x(x), y(y), z(z) {}

  NS::UInteger x;
  NS::UInteger y;
  NS::UInteger z;
};

struct Size {
  static Size Make(NS::UInteger width, NS::UInteger height, NS::UInteger depth) {
    return {width, height, depth};
  }

  Size() = default;
  Size(NS::UInteger width, NS::UInteger height, NS::UInteger depth)
      : width(width), height(height), depth(depth) {}

  NS::UInteger width;
  NS::UInteger height;
  NS::UInteger depth;
};

struct Region {
  static Region Make1D(NS::UInteger x, NS::UInteger width) { return {x, width}; }
  static Region Make2D(NS::UInteger x, NS::UInteger y, NS::UInteger width, NS::UInteger height) {
    return {x, y, width, height};
  }
  static Region Make3D(NS::UInteger x, NS::UInteger y, NS::UInteger z, NS::UInteger width,
                       NS::UInteger height, NS::UInteger depth) {
    return {x, y, z, width, height, depth};
  }

  Region() = default;
  Region(NS::UInteger x, NS::UInteger width) : Region(x, 0, width, 1) {}
  Region(NS::UInteger x, NS::UInteger y, NS::UInteger width, NS::UInteger height)
      : Region(x, y, 0, width, height, 1) {}
  Region(NS::UInteger x, NS::UInteger y, NS::UInteger z, NS::UInteger width, NS::UInteger height,
         NS::UInteger depth)
      : origin(x, y, z), size(width, height, depth) {}

  Origin origin;
  Size size;
};

// This stands for an object in an argument buffer or an argument table.
struct INGOT_TAG(MTLResourceID) ResourceID {
  uint64_t _impl;
};
#pragma pack(pop)

}  // namespace MTL
