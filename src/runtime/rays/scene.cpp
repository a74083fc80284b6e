#include "runtime/rays/scene.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/memory/strided_bytes.hpp"
#include "runtime/rays/bvh.hpp"
#include "runtime/rays/transforms.hpp"
#include "support/math.hpp"

namespace ingot::runtime {
namespace {

using abi::Point;
using Encoding = abi::AttributeFormat::Encoding;

constexpr uint64_t kDataAlignment = 16;
constexpr uint64_t kMaxDataSize = 1 << 20;
constexpr uint64_t kMaxTableOffset = UINT32_MAX / abi::BvhPrimitive::kTableOffsetUnit;

// The host's view of some Elements.
class Array {
 public:
  Array() = default;

  static Result<Array> open(const Elements& elements, uint64_t count, uint64_t size,
                            const char* what) {
    if (count == 0) return Array();
    const auto& [buffer, offset] = elements.start;
    if (!buffer) return invalid("the {} buffer is nil", what);
    const uint64_t stride = elements.stride != 0 ? elements.stride : size;
    if (stride < size)
      return invalid("the {} stride is {}, but each has {} bytes", what, stride, size);
    if (const Status fits = StridedBytes{buffer, offset, {stride}}.checkFits({size, count, 1});
        !fits)
      return invalid("the {} buffer is too short for {}: {}", what, count, fits.error().message);
    INGOT_LET(contents, buffer->contents());
    return Array(contents + offset, stride);
  }

  const std::byte* operator[](uint64_t index) const { return first_ + index * stride_; }

 private:
  Array(const std::byte* first, uint64_t stride) : first_(first), stride_(stride) {}

  const std::byte* first_ = nullptr;
  uint64_t stride_ = 0;
};

template <class T>
T load(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
void append(std::vector<std::byte>& bytes, const T& value) {
  const auto added = std::as_bytes(std::span(&value, 1));
  bytes.insert(bytes.end(), added.begin(), added.end());
}

float loadComponent(const std::byte* bytes, const abi::AttributeFormat& format) {
  if (format.encoding == Encoding::Float)
    return format.bits == 32 ? load<float>(bytes) : static_cast<float>(load<_Float16>(bytes));
  const bool isSigned =
      format.encoding == Encoding::Signed || format.encoding == Encoding::SignedNormalized;
  const int64_t sign = isSigned ? int64_t{1} << (format.bits - 1) : 0;
  int64_t bits = 0;
  std::memcpy(&bits, bytes, format.bits / 8);
  const auto value = static_cast<float>((bits ^ sign) - sign);
  if (format.encoding < Encoding::UnsignedNormalized) return value;
  return std::max(value / static_cast<float>((int64_t{1} << format.bits) - 1 - sign), -1.0F);
}

Point loadVertex(const std::byte* bytes, const abi::AttributeFormat& format) {
  Point point{};
  for (size_t axis = 0; axis < std::min(format.components, 3U); ++axis)
    point[axis] = loadComponent(bytes + axis * format.bits / 8, format);
  return point;
}

// Empty if a coordinate is not finite.
abi::BvhBox boxAround(std::span<const Point> points) {
  abi::BvhBox box;
  for (const Point& point : points) {
    if (!isFinite(point)) return {};
    grow(box, {point, point});
  }
  return box;
}

void addPrimitive(Scene& scene, abi::BvhPrimitive primitive, const abi::BvhBox& box) {
  if (isEmpty(box)) primitive.points.fill({NAN, NAN, NAN});
  append(scene.items, primitive);
  scene.boxes.push_back(box);
}

Status addTriangles(Scene& scene, const Geometry& geometry, abi::BvhPrimitive triangle) {
  const bool isIndexed = geometry.indices.start.buffer != nullptr;
  const uint64_t corners = 3 * geometry.count;
  INGOT_LET(indices, Array::open(geometry.indices, isIndexed ? corners : 0, geometry.indices.stride,
                                 "index"));
  const auto vertexAt = [&](uint64_t corner) -> uint64_t {
    if (!isIndexed) return corner;
    return geometry.indices.stride == 2 ? load<uint16_t>(indices[corner])
                                        : load<uint32_t>(indices[corner]);
  };
  uint64_t vertexCount = 0;
  for (uint64_t corner = 0; corner < corners; ++corner)
    vertexCount = std::max(vertexCount, vertexAt(corner) + 1);
  const abi::AttributeFormat& format = geometry.vertexFormat;
  INGOT_LET(vertices, Array::open(geometry.points, vertexCount,
                                  uint64_t{format.components} * format.bits / 8, "vertex"));
  std::optional<abi::Transform> transform;
  if (geometry.transform.buffer) {
    INGOT_LET(matrix, Array::open({geometry.transform}, 1, sizeof(abi::Transform),
                                  "transformation matrix"));
    transform = toColumns(load<abi::Transform>(matrix[0]), geometry.isRowMajor);
  }

  for (uint64_t corner = 0; triangle.id < geometry.count; ++triangle.id) {
    for (Point& point : triangle.points) {
      point = loadVertex(vertices[vertexAt(corner++)], format);
      if (transform) point = transformed(*transform, point);
    }
    addPrimitive(scene, triangle, boxAround(triangle.points));
  }
  return {};
}

Status addBoxes(Scene& scene, const Geometry& geometry, abi::BvhPrimitive primitive) {
  INGOT_LET(boxes,
            Array::open(geometry.points, geometry.count, sizeof(abi::BvhBox), "bounding box"));
  primitive.flags |= abi::BvhPrimitive::kBox;
  for (; primitive.id < geometry.count; ++primitive.id) {
    auto box = load<abi::BvhBox>(boxes[primitive.id]);
    const bool isValid = std::ranges::equal(box.low, box.high, std::less_equal());
    // An endless box is a fair way to describe a plane.
    for (float& low : box.low) low = std::max(low, -abi::BvhBox::kFar);
    for (float& high : box.high) high = std::min(high, abi::BvhBox::kFar);
    primitive.points = {box.low, box.high};
    addPrimitive(scene, primitive, isValid ? box : abi::BvhBox{});
  }
  return {};
}

Status addGeometry(Scene& scene, const Geometry& geometry, uint32_t index) {
  const uint64_t dataCount =
      geometry.dataSize != 0 && geometry.data.start.buffer ? geometry.count : 0;
  INGOT_LET(data, Array::open(geometry.data, dataCount, geometry.dataSize, "primitive data"));
  const abi::BvhGeometry entry{kSceneTableOffset + scene.table.size(),
                               dataCount != 0 ? geometry.dataSize : 0};
  std::memcpy(&scene.table[index * sizeof entry], &entry, sizeof entry);
  for (uint64_t i = 0; i < dataCount; ++i)
    scene.table.insert(scene.table.end(), data[i], data[i] + geometry.dataSize);
  scene.table.resize(alignUp(scene.table.size(), kDataAlignment));

  abi::BvhPrimitive first{.geometry = index,
                          .flags = geometry.isOpaque ? abi::BvhPrimitive::kOpaque : 0U};
  first.flags |= geometry.tableOffset * abi::BvhPrimitive::kTableOffsetUnit;
  return geometry.isBoxes ? addBoxes(scene, geometry, first) : addTriangles(scene, geometry, first);
}

// All three layouts of an instance's descriptor begin alike.
struct InstanceDescriptor {
  abi::Transform transform;
  uint32_t options;
  uint32_t mask;
  uint32_t tableOffset;
  uint32_t indexOrUserId;
};

Result<std::shared_ptr<Buffer>> structureOf(const Instances& instances,
                                            const std::byte* descriptor) {
  if (instances.layout == Instances::Layout::Indirect) {
    const auto address = load<uint64_t>(descriptor + sizeof(InstanceDescriptor));
    if (address == 0) return nullptr;
    INGOT_LET(place, BufferOffset::at(instances.descriptors.start.buffer->device(), address));
    return Buffer::view(place.buffer, place.offset, place.buffer->size() - place.offset);
  }
  const uint32_t index = load<InstanceDescriptor>(descriptor).indexOrUserId;
  if (index < instances.structures.size()) return instances.structures[index];
  return invalid("accelerationStructureIndex is {}, but instancedAccelerationStructures holds {}",
                 index, instances.structures.size());
}

Status addInstance(Scene& scene, const Instances& instances, const std::byte* bytes, uint32_t id) {
  const auto descriptor = load<InstanceDescriptor>(bytes);
  abi::BvhInstance instance{.toWorld = toColumns(descriptor.transform, instances.isRowMajor),
                            .id = id,
                            .mask = descriptor.mask,
                            .options = descriptor.options,
                            .tableOffset = descriptor.tableOffset};
  if (instances.layout == Instances::Layout::WithUserId)
    instance.userId = load<uint32_t>(bytes + sizeof descriptor);
  if (instances.layout == Instances::Layout::Indirect) instance.userId = descriptor.indexOrUserId;
  instance.toObject = inverted(instance.toWorld);

  INGOT_LET(structure, structureOf(instances, bytes));
  abi::BvhBox box;
  if (structure) {
    INGOT_LET(header, readHeader(*structure));
    if (header.kind != abi::BvhKind::Primitives)
      return fail(ErrorKind::Unsupported,
                  "instances of instance acceleration structures are not supported");
    if (!isEmpty(header.bounds) && std::ranges::all_of(instance.toObject, isFinite)) {
      box = transformed(instance.toWorld, header.bounds);
      instance.structure = structure->address();
    }
  }
  append(scene.items, instance);
  append(scene.table, structure ? structure->address() : 0);
  scene.boxes.push_back(box);
  return {};
}

Status naming(const char* what, uint64_t index, const Status& status) {
  return status ? status
                : fail(status.error().kind, "{} {}: {}", what, index, status.error().message);
}

Status addAll(Scene& scene, const std::vector<Geometry>& geometries) {
  scene.table.resize(geometries.size() * sizeof(abi::BvhGeometry));
  for (uint32_t i = 0; i < geometries.size(); ++i)
    INGOT_TRY(naming("geometry", i, addGeometry(scene, geometries[i], i)));
  return {};
}

Status addAll(Scene& scene, const Instances& instances) {
  uint64_t count = instances.count;
  if (instances.actualCount.buffer) {
    INGOT_LET(actual, Array::open({instances.actualCount}, 1, sizeof(uint32_t), "instance count"));
    count = std::min<uint64_t>(count, load<uint32_t>(actual[0]));
  }
  constexpr std::array kExtraBytes{size_t{0}, sizeof(uint32_t), sizeof(uint64_t)};
  const uint64_t size =
      sizeof(InstanceDescriptor) + kExtraBytes[static_cast<size_t>(instances.layout)];
  INGOT_LET(descriptors, Array::open(instances.descriptors, count, size, "instance descriptor"));
  for (uint32_t i = 0; i < count; ++i)
    INGOT_TRY(naming("instance", i, addInstance(scene, instances, descriptors[i], i)));
  return {};
}

Status checkLimit(const char* what, uint64_t value, uint64_t limit) {
  if (value <= limit) return {};
  return invalid("{} is {}, over the limit of {}", what, value, limit);
}

}  // namespace

Result<SceneSize> measureScene(const SceneDescription& description) {
  if (const auto* instances = std::get_if<Instances>(&description)) {
    INGOT_TRY(checkLimit("the number of instances", instances->count, abi::kMaxBvhItems));
    return SceneSize{abi::BvhKind::Instances, instances->count, sizeof(abi::BvhInstance),
                     instances->count * sizeof(uint64_t)};
  }
  SceneSize size{abi::BvhKind::Primitives, 0, sizeof(abi::BvhPrimitive), 0};
  for (const Geometry& geometry : std::get<std::vector<Geometry>>(description)) {
    size.items += geometry.count;
    INGOT_TRY(checkLimit("the number of primitives", std::max(size.items, geometry.count),
                         abi::kMaxBvhItems));
    INGOT_TRY(checkLimit("primitiveDataElementSize", geometry.dataSize, kMaxDataSize));
    INGOT_TRY(checkLimit("intersectionFunctionTableOffset", geometry.tableOffset, kMaxTableOffset));
    size.tableBytes +=
        sizeof(abi::BvhGeometry) + alignUp(geometry.count * geometry.dataSize, kDataAlignment);
  }
  return size;
}

Result<Scene> readScene(const SceneDescription& description) {
  INGOT_LET(size, measureScene(description));
  Scene scene{size};
  INGOT_TRY(std::visit([&](const auto& contents) { return addAll(scene, contents); }, description));
  scene.size.items = scene.boxes.size();
  scene.size.tableBytes = scene.table.size();
  return scene;
}

Result<abi::BvhHeader> readHeader(const Buffer& structure) {
  INGOT_TRY(structure.checkRange(0, sizeof(abi::BvhHeader)));
  INGOT_LET(contents, structure.contents());
  const auto header = load<abi::BvhHeader>(contents);
  const bool isBuilt =
      (header.kind == abi::BvhKind::Primitives || header.kind == abi::BvhKind::Instances) &&
      header.tableOffset == kSceneTableOffset &&
      structure.checkRange(header.nodesOffset, header.nodeCount * sizeof(abi::BvhNode));
  if (isBuilt) return header;
  return invalid("the acceleration structure in {} has not been built", structure.describe());
}

}  // namespace ingot::runtime
