// What goes into an acceleration structure: its description, and what is read through that.
#pragma once

#include <variant>
#include <vector>

#include "abi/acceleration_structure.hpp"
#include "abi/stage_input.hpp"
#include "runtime/memory/buffer.hpp"

namespace ingot::runtime {

// Elements in a buffer, which may be null. A stride of zero is an element's size.
struct Elements {
  BufferOffset start;
  uint64_t stride = 0;
};

struct Geometry {
  bool isBoxes = false;
  uint64_t count = 0;
  Elements points;  // Vertices, or boxes.
  abi::AttributeFormat vertexFormat;
  Elements indices;
  BufferOffset transform;
  bool isRowMajor = false;
  Elements data;
  uint64_t dataSize = 0;
  uint64_t tableOffset = 0;
  bool isOpaque = false;
};

struct Instances {
  enum class Layout { Plain, WithUserId, Indirect };

  uint64_t count = 0;
  BufferOffset actualCount;  // If it has a buffer, `count` is only the limit.
  Elements descriptors;
  Layout layout = Layout::Plain;
  bool isRowMajor = false;
  std::vector<std::shared_ptr<Buffer>> structures;
};

using SceneDescription = std::variant<std::vector<Geometry>, Instances>;

struct SceneSize {
  abi::BvhKind kind;
  uint64_t items;
  uint64_t itemBytes;
  uint64_t tableBytes;
};

struct Scene {
  SceneSize size;
  std::vector<abi::BvhBox> boxes;  // Empty for an item that nothing can hit.
  std::vector<std::byte> items;
  std::vector<std::byte> table;
};

// Where the table lies in a structure.
inline constexpr uint64_t kSceneTableOffset = 128;
static_assert(sizeof(abi::BvhHeader) <= kSceneTableOffset);

// The most that it can take. This looks at no buffer.
Result<SceneSize> measureScene(const SceneDescription& description);

Result<Scene> readScene(const SceneDescription& description);

// Fails unless the buffer holds a structure.
Result<abi::BvhHeader> readHeader(const Buffer& structure);

}  // namespace ingot::runtime
