// A million random rays through instances of random triangles, against Embree.
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "embree.hpp"
#include "rays/support.hpp"

namespace ingot::test::rays {
namespace {

constexpr size_t kRays = 1'000'000;
constexpr size_t kTriangles = 3000;
constexpr size_t kInstances = 5;

struct Ray {
  Point origin;
  Point direction;
};

struct Hit {
  float distance = -1;
  float u = 0;
  float v = 0;
  uint32_t primitive = 0;
  uint32_t instance = 0;
};

constexpr const char* kSource = R"(
using namespace raytracing;
struct Ray { packed_float3 origin, direction; };
struct Hit { float distance; packed_float2 place; uint primitive, instance; };

kernel void intersect(instance_acceleration_structure scene, const device Ray* rays, device Hit* hits, uint i [[thread_position_in_grid]]) {
  const auto hit = intersector<instancing, triangle_data>().intersect(ray(rays[i].origin, rays[i].direction), scene);
  if (hit.type != intersection_type::none)
    hits[i] = {hit.distance, hit.triangle_barycentric_coord, hit.primitive_id, hit.instance_id};
}

kernel void query(instance_acceleration_structure scene, const device Ray* rays, device Hit* hits, uint i [[thread_position_in_grid]]) {
  intersection_query<instancing, triangle_data> q(ray(rays[i].origin, rays[i].direction), scene);
  while (q.next()) q.commit_triangle_intersection();
  if (q.get_committed_intersection_type() == intersection_type::none) return;
  hits[i] = {q.get_committed_distance(), q.get_committed_triangle_barycentric_coord(), q.get_committed_primitive_id(),
             q.get_committed_instance_id()};
}
)";

struct Scene {
  Scene() {
    std::mt19937 random(1);
    const auto around = [&](Point centre, float reach) {
      for (int axis = 0; axis < 3; ++axis)
        centre[axis] += std::uniform_real_distribution(-reach, reach)(random);
      return centre;
    };
    for (size_t i = 0; i < kTriangles; ++i) {
      const Point centre = around({}, 1);
      for (int corner = 0; corner < 3; ++corner) corners.push_back(around(centre, 0.1F));
    }
    for (size_t i = 0; i < kInstances; ++i) {
      const MTL::PackedFloat4x3 transform(around({1, 0, 0}, 0.3F), around({0, 1, 0}, 0.3F),
                                          around({0, 0, 1}, 0.3F), around({}, 1.5F));
      placed.push_back({.transformationMatrix = transform, .mask = 1});
    }
    for (size_t i = 0; i < kRays; ++i) rays.push_back({around({}, 2), around({}, 1)});
  }

  std::vector<Point> corners;
  std::vector<MTL::AccelerationStructureInstanceDescriptor> placed;
  std::vector<Ray> rays;
};

void attach(RTCScene scene, RTCGeometry geometry) {
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene, geometry);
  rtcReleaseGeometry(geometry);
}

std::vector<Hit> traceWithEmbree(const Scene& scene) {
  RTCDevice embree = rtcNewDevice(nullptr);
  RTCGeometry mesh = rtcNewGeometry(embree, RTC_GEOMETRY_TYPE_TRIANGLE);
  const size_t count = scene.corners.size();
  std::memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                      sizeof(Point), count),
              scene.corners.data(), count * sizeof(Point));
  auto* indices = static_cast<uint32_t*>(
      rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, kTriangles));
  std::iota(indices, indices + count, 0);
  RTCScene part = rtcNewScene(embree);
  rtcSetSceneFlags(part, RTC_SCENE_FLAG_ROBUST);
  attach(part, mesh);
  rtcCommitScene(part);
  RTCScene all = rtcNewScene(embree);
  for (const auto& placed : scene.placed) {
    RTCGeometry instance = rtcNewGeometry(embree, RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(instance, part);
    rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR,
                            &placed.transformationMatrix);
    attach(all, instance);
  }
  rtcCommitScene(all);

  std::vector<Hit> hits;
  for (const auto& [from, along] : scene.rays) {
    RTCRayHit query{.ray = {from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, INFINITY, ~0U},
                    .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
    intersectWithEmbree(all, query);
    const RTCHit& hit = query.hit;
    hits.push_back(hit.geomID == RTC_INVALID_GEOMETRY_ID
                       ? Hit{}
                       : Hit{query.ray.tfar, hit.u, hit.v, hit.primID, hit.instID[0]});
  }
  rtcReleaseScene(all);
  rtcReleaseScene(part);
  rtcReleaseDevice(embree);
  return hits;
}

bool isOnAnEdge(const Hit& hit) {
  return hit.distance >= 0 && std::min({hit.u, hit.v, 1 - hit.u - hit.v}) < 1e-3F;
}

TEST(Embree, FindsTheSameHits) {
  const Scene scene;
  const std::vector<Hit> expected = traceWithEmbree(scene);
  const auto misses = std::ranges::count(expected, -1, &Hit::distance);
  ASSERT_THAT(misses, testing::AllOf(testing::Gt(kRays / 5), testing::Lt(kRays * 4 / 5)));
  auto* part = build(primitives({triangles(scene.corners)}));
  auto* all = build(instances(scene.placed, {part}));

  for (const char* kernel : {"intersect", "query"}) {
    MTL::Buffer* buffer = makeBuffer(std::vector<Hit>(kRays));
    ASSERT_TRUE(compute([&](auto* encoder) {
      encoder->setComputePipelineState(makePipeline(kSource, kernel));
      encoder->setAccelerationStructure(all, 0);
      encoder->useResource(part, MTL::ResourceUsageRead);
      encoder->setBuffer(makeBuffer(scene.rays), 0, 1);
      encoder->setBuffer(buffer, 0, 2);
      encoder->dispatchThreads({kRays, 1, 1}, {64, 1, 1});
    }));
    const std::vector<Hit> found = read<Hit>(buffer);
    // Rounding decides at an edge, between triangles that cross, and for a ray that grazes one.
    size_t ties = 0;
    for (size_t i = 0; i < kRays; ++i) {
      const auto& [ours, theirs] = std::tie(found[i], expected[i]);
      const float gap = std::abs(ours.distance - theirs.distance);
      const bool isSame =
          ours.primitive == theirs.primitive && ours.instance == theirs.instance && gap < 0.01F;
      if (isSame && gap < 1e-4F * (1 + std::abs(ours.distance)) &&
          std::abs(ours.u - theirs.u) + std::abs(ours.v - theirs.v) < 1e-2F)
        continue;
      ASSERT_TRUE(isSame || gap < 1e-4F || isOnAnEdge(ours) || isOnAnEdge(theirs) ||
                  std::min(std::abs(ours.distance), std::abs(theirs.distance)) < 1e-5F)
          << kernel << ", ray " << i << ": " << ours.distance << ", not " << theirs.distance;
      ++ties;
    }
    std::printf("%s: %zu of %zu rays differ by rounding\n", kernel, ties, kRays);
    EXPECT_LT(ties, kRays / 10'000);
  }
}

}  // namespace
}  // namespace ingot::test::rays
