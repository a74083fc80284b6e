#include <atomic>
#include <cmath>
#include <numbers>
#include <span>
#include <thread>

#include "bench/measure.hpp"
#include "bench/reports/reports.hpp"
#include "bench/runtimes/metal.hpp"
#include "support/config.hpp"
#include "tests/peers/embree.hpp"

namespace ingot::bench {
namespace {

constexpr uint32_t kRings = 500;
constexpr uint32_t kSectors = 1000;
constexpr uint32_t kSide = 1024;
constexpr uint32_t kTile = 8;

// A bumpy ball of a million triangles, which fills most of the picture.
struct Mesh {
  Mesh() {
    for (uint32_t ring = 0; ring <= kRings; ++ring) {
      for (uint32_t sector = 0; sector < kSectors; ++sector) {
        const double down = std::numbers::pi * ring / kRings;
        const double round = 2 * std::numbers::pi * sector / kSectors;
        const double radius =
            1 + 0.08 * std::sin(23 * down) * std::sin(17 * round) * std::sin(down);
        vertices.emplace_back(radius * std::sin(down) * std::cos(round), radius * std::cos(down),
                              radius * std::sin(down) * std::sin(round));
        const uint32_t here = ring * kSectors + sector;
        const uint32_t next = ring * kSectors + (sector + 1) % kSectors;
        if (ring < kRings)
          indices.insert(indices.end(),
                         {here, next, here + kSectors, next, next + kSectors, here + kSectors});
      }
    }
    vertices.emplace_back();  // Embree reads past the last.
  }

  std::vector<MTL::PackedFloat3> vertices;
  std::vector<uint32_t> indices;
};

template <class T>
MTL::Buffer* newBuffer(MTL::Device* device, const std::vector<T>& values) {
  return device->newBuffer(values.data(), values.size() * sizeof(T), MTL::ResourceStorageModeShared)
      ->autorelease();
}

MTL::AccelerationStructure* buildStructure(MTL::CommandQueue* queue, const Mesh& mesh) {
  MTL::Device* device = queue->device();
  auto* geometry = MTL::AccelerationStructureTriangleGeometryDescriptor::descriptor();
  geometry->setVertexBuffer(newBuffer(device, mesh.vertices));
  geometry->setIndexBuffer(newBuffer(device, mesh.indices));
  geometry->setTriangleCount(mesh.indices.size() / 3);
  auto* descriptor = MTL::PrimitiveAccelerationStructureDescriptor::descriptor();
  descriptor->setGeometryDescriptors(NS::Array::array(geometry));
  auto* structure = device->newAccelerationStructure(descriptor)->autorelease();
  MTL::CommandBuffer* commands = queue->commandBuffer();
  auto* encoder = commands->accelerationStructureCommandEncoder();
  encoder->buildAccelerationStructure(structure, descriptor, nullptr, 0);
  encoder->endEncoding();
  commands->commit();
  return structure;
}

class EmbreeScene {
 public:
  explicit EmbreeScene(const Mesh& mesh) {
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh.vertices.data(), 0, 12, mesh.vertices.size() - 1);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh.indices.data(), 0, 12, mesh.indices.size() / 3);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene_);
  }
  EmbreeScene(const EmbreeScene&) = delete;
  EmbreeScene& operator=(const EmbreeScene&) = delete;
  ~EmbreeScene() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  // In the tiles that are the kernel's threadgroups.
  void trace(std::span<float> distances, size_t threads) const {
    std::atomic<uint32_t> nextBand = 0;
    std::vector<std::jthread> workers(threads);
    for (std::jthread& worker : workers) {
      worker = std::jthread([&] {
        for (uint32_t top = 0; (top = nextBand.fetch_add(kTile)) < kSide;) {
          for (uint32_t i = 0; i < kTile * kSide; ++i) {
            const uint32_t x = i / (kTile * kTile) * kTile + i % kTile;
            const uint32_t y = top + i / kTile % kTile;
            distances[y * kSide + x] = distanceAt(x, y);
          }
        }
      });
    }
  }

 private:
  float distanceAt(float x, float y) const {
    RTCRayHit query{.ray = {0, 0, -3, 0, (x + 0.5F) / kSide - 0.5F, (y + 0.5F) / kSide - 0.5F, 1.5F,
                            0, INFINITY, ~0U},
                    .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
    intersectWithEmbree(scene_, query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? -1 : query.ray.tfar;
  }

  RTCDevice device_ = rtcNewDevice(nullptr);
  RTCScene scene_ = rtcNewScene(device_);
};

}  // namespace

Status reportRays() {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  INGOT_LET(config, Config::read());
  const unsigned threads = config.cpuThreads.value_or(1);
  INGOT_LET(kernel, MetalKernel::compile(DeviceKind::Cpu, "primary"));
  const Mesh mesh;
  const MTL::AccelerationStructure* structure = buildStructure(kernel.queue(), mesh);
  std::vector<float> expected(size_t{kSide} * kSide);
  MTL::Buffer* distances = newBuffer(kernel.queue()->device(), expected);
  const auto ours = [&] {
    return kernel.run({kSide, kSide, 1}, {kTile, kTile, 1}, [&](auto* encoder) {
      encoder->setAccelerationStructure(structure, 0);
      encoder->setBuffer(distances, 0, 1);
    });
  };
  const EmbreeScene scene(mesh);
  const auto theirs = [&]() -> Status {
    scene.trace(expected, threads);
    return {};
  };

  INGOT_TRY(ours().and_then(theirs));
  size_t differing = 0;
  for (size_t i = 0; i < expected.size(); ++i)
    differing += !(std::abs(static_cast<float*>(distances->contents())[i] - expected[i]) < 1e-4F);
  // A few rays graze a silhouette, or slip through Embree's fastest test.
  if (differing > expected.size() / 10'000)
    return fail(ErrorKind::Internal, "{} rays hit otherwise than Embree's", differing);
  return compare("primary rays", ours, "Embree", theirs);
}

}  // namespace ingot::bench
