#include <cmath>

#include "commands/support.hpp"
#include "rays/support.hpp"
#include "textures/support.hpp"

namespace ingot::test::rays {
namespace {

using textures::near;

constexpr const char* kPrelude = R"(
using namespace raytracing;
// Along z, from z = 0.
inline ray up(float x, float y) { return ray(float3(x, y, 0), float3(0, 0, 1)); }
)";

// In Metal's left-handed space, a ray along z sees this as counterclockwise.
std::vector<Point> triangleAt(float z) { return {{0, 0, z}, {1, 0, z}, {0, 1, z}}; }

std::vector<float> trace(const MTL::AccelerationStructure* structure, const std::string& tags,
                         const std::string& body) {
  return textures::evaluate(
      "acceleration_structure<" + tags + "> scene [[buffer(1)]]", body,
      [&](auto* encoder) { encoder->setAccelerationStructure(structure, 1); }, kPrelude);
}

// -1 for a miss.
float distanceIn(const MTL::AccelerationStructure* structure) {
  return trace(structure, "", R"(const auto hit = intersector<>().intersect(up(0.25, 0.25), scene);
                                 put(hit.type == intersection_type::none ? -1 : hit.distance);)")
      .at(0);
}

TEST(Rays, Metal4BuildsRefitsAndCompactsFromAddresses) {
  MTL::Buffer* corners = resident(makeBuffer(triangleAt(2)));
  auto* geometry = pipelines::make<MTL4::AccelerationStructureTriangleGeometryDescriptor>();
  geometry->setVertexBuffer({corners->gpuAddress(), corners->length()});
  geometry->setTriangleCount(1);
  auto* descriptor = pipelines::make<MTL4::PrimitiveAccelerationStructureDescriptor>();
  descriptor->setGeometryDescriptors(array({geometry}));
  descriptor->setUsage(MTL::AccelerationStructureUsageRefit);
  const auto newStructure = [&] {
    return resident(device()->newAccelerationStructure(descriptor)->autorelease());
  };
  MTL::AccelerationStructure* built = newStructure();
  MTL::AccelerationStructure* refitted = newStructure();
  MTL::AccelerationStructure* compacted = newStructure();
  MTL::Buffer* moved = resident(makeBuffer(triangleAt(5)));
  MTL::Buffer* size = resident(makeBuffer<uint64_t>({0}));

  auto* commands = device()->newCommandBuffer()->autorelease();
  commands->beginCommandBuffer(device()->newCommandAllocator()->autorelease());
  MTL4::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  const auto barrier = [&] {
    encoder->barrierAfterEncoderStages(MTL::StageAll, MTL::StageAll, MTL4::VisibilityOptionDevice);
  };
  encoder->buildAccelerationStructure(built, descriptor, {0, 0});
  barrier();
  geometry->setVertexBuffer({moved->gpuAddress()});
  encoder->refitAccelerationStructure(built, descriptor, refitted, {0, 0});
  barrier();
  encoder->copyAndCompactAccelerationStructure(refitted, compacted);
  encoder->writeCompactedAccelerationStructureSize(refitted, {size->gpuAddress(), 8});
  encoder->endEncoding();
  commands->endCommandBuffer();
  MTL4::CommandQueue* queue4 = device()->newMTL4CommandQueue()->autorelease();
  MTL::SharedEvent* done = device()->newSharedEvent()->autorelease();
  queue4->commit(&commands, 1);
  queue4->signalEvent(done, 1);
  ASSERT_TRUE(done->waitUntilSignaledValue(1, commands::kPatienceMs));

  EXPECT_FLOAT_EQ(distanceIn(built), 2);
  EXPECT_FLOAT_EQ(distanceIn(compacted), 5);
  EXPECT_THAT(read<uint64_t>(size)[0], testing::AllOf(testing::Gt(0), testing::Le(built->size())));
}

TEST(Rays, FindTheNearestTriangleAndItsData) {
  auto* indexed = triangles({{9, 9, 9}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}});
  indexed->setTriangleCount(2);
  indexed->setIndexBuffer(makeBuffer<uint16_t>({0, 0, 0, 1, 2, 3}));
  indexed->setIndexType(MTL::IndexTypeUInt16);
  indexed->setTransformationMatrixBuffer(makeBuffer<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1}));
  indexed->setTransformationMatrixLayout(MTL::MatrixLayoutRowMajor);
  indexed->setPrimitiveDataBuffer(makeBuffer<float>({5, 6, 7, 8}));
  indexed->setPrimitiveDataElementSize(4);
  indexed->setPrimitiveDataStride(8);
  EXPECT_THAT(trace(build(primitives({triangles(triangleAt(3)), indexed})), "", R"(
      intersector<triangle_data> tracer;
      ray r = up(0.25, 0.5);
      const auto hit = tracer.intersect(r, scene);
      put(hit.distance), put(hit.geometry_id), put(hit.primitive_id), put(*(const device float*)hit.primitive_data);
      put(hit.triangle_barycentric_coord.x), put(hit.triangle_barycentric_coord.y), put(hit.triangle_front_facing);
      r.min_distance = 2.5;
      put(tracer.intersect(r, scene).distance);
      r.max_distance = 2.9;
      put(int(tracer.intersect(r, scene).type)), put(int(tracer.intersect(up(1, 1), scene).type));
      tracer.set_triangle_cull_mode(triangle_cull_mode::back);
      put(int(tracer.intersect(up(0.1, 0.1), scene).type));
      tracer.set_triangle_front_facing_winding(winding::counterclockwise);
      put(int(tracer.intersect(up(0.1, 0.1), scene).type));)"),
              near({2, 1, 1, 7, 0.25, 0.5, 0, 3, 0, 0, 0, 1}));
}

TEST(Rays, InstancesHaveTransformsMasksAndIds) {
  using Instance = MTL::AccelerationStructureUserIDInstanceDescriptor;
  const auto moved = [](float scale, float z) {
    return MTL::PackedFloat4x3({scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, {0, 0, z});
  };
  auto* descriptor =
      instances<Instance>({{moved(1, 10), 0, 1, 0, 0, 70},
                           {moved(2, 1), 0, 2, 0, 0, 71},
                           {moved(0, 0.5), 0, 3, 0, 0, 72},
                           {moved(1, 0), 0, 3, 0, 1, 73}},
                          {build(primitives({triangles(triangleAt(1))})), build(primitives({}))});
  descriptor->setInstanceDescriptorType(MTL::AccelerationStructureInstanceDescriptorTypeUserID);
  EXPECT_THAT(trace(build(descriptor), "instancing", R"(
      intersector<instancing, triangle_data, world_space_data> tracer;
      const auto hit = tracer.intersect(up(0.5, 0.25), scene);
      put(hit.distance), put(hit.instance_id), put(hit.user_instance_id), put(hit.triangle_barycentric_coord.x);
      put(hit.world_to_object_transform[3].z), put(hit.object_to_world_transform[0].x);
      put(tracer.intersect(up(0.5, 0.25), scene, 1).distance), put(int(tracer.intersect(up(0.5, 0.25), scene, 4).type));)"),
              near({3, 1, 71, 0.25, -0.5, 2, 11, 0}));
}

TEST(Rays, InstancesMayBeCountedAndNamedInBuffers) {
  auto* structure = build(primitives({triangles(triangleAt(1))}));
  std::vector<MTL::IndirectAccelerationStructureInstanceDescriptor> described;
  for (const float z : {5.0F, 0.0F})
    described.push_back(
        {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, z}}, 0, 1, 0, 9, structure->gpuResourceID()});
  auto* descriptor = MTL::IndirectInstanceAccelerationStructureDescriptor::descriptor();
  descriptor->setInstanceDescriptorBuffer(makeBuffer(described));
  descriptor->setMaxInstanceCount(2);
  descriptor->setInstanceCountBuffer(makeBuffer<uint32_t>({1}));
  EXPECT_THAT(trace(build(descriptor), "instancing",
                    "put(intersector<instancing>().intersect(up(0.1, 0.1), scene).distance);"),
              near({6}));
}

TEST(Rays, KernelsDescribeInstancesAsTheHostDoes) {
  using Instance = MTL::IndirectAccelerationStructureInstanceDescriptor;
  auto* structure = build(primitives({triangles(triangleAt(1))}));
  MTL::Buffer* described = makeBuffer(std::vector<Instance>(1));
  MTL::Library* library = makeLibrary(std::string(kPrelude) + R"(
    static_assert(sizeof(MTLAccelerationStructureInstanceDescriptor) == 64);
    static_assert(sizeof(MTLAccelerationStructureUserIDInstanceDescriptor) == 68);
    kernel void k(device MTLIndirectAccelerationStructureInstanceDescriptor& out,
                  primitive_acceleration_structure part) {
      for (int i = 0; i < 3; ++i) out.transformationMatrix[i] = float3x3(1)[i];
      out.transformationMatrix[3] = MTLPackedFloat3(0, 0, 5);
      out.options = MTLAccelerationStructureInstanceOptionOpaque;
      out.mask = 2;
      out.intersectionFunctionTableOffset = 0;
      out.userID = 9;
      out.accelerationStructureID = part;
    })");
  auto* pipeline = pipelines::build(pipelines::describe(pipelines::function(library, "k"), {}));
  ASSERT_TRUE(compute([&](auto* encoder) {
    encoder->setComputePipelineState(pipeline);
    encoder->setBuffer(described, 0, 0);
    encoder->setAccelerationStructure(structure, 1);
    encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
  }));
  EXPECT_EQ(read<Instance>(described)[0].options, MTL::AccelerationStructureInstanceOptionOpaque);
  auto* descriptor = MTL::IndirectInstanceAccelerationStructureDescriptor::descriptor();
  descriptor->setInstanceDescriptorBuffer(described);
  descriptor->setMaxInstanceCount(1);
  descriptor->setInstanceCountBuffer(makeBuffer<uint32_t>({1}));
  EXPECT_THAT(trace(build(descriptor), "instancing", R"(
      const auto hit = intersector<instancing>().intersect(up(0.1, 0.1), scene, 2);
      put(hit.distance), put(hit.user_instance_id);
      for (uint mask = 1; mask <= 2; ++mask)
        intersector<instancing>().intersect(up(0.1, 0.1), scene, mask, [&](auto found) { put(found.get_user_instance_id()); });)"),
              near({6, 9, 0, 9}));
}

TEST(Rays, ACallbackGetsTheResultAndThePayload) {
  EXPECT_THAT(trace(build(primitives({triangles(triangleAt(3))})), "", R"(
      const intersector<triangle_data> tracer;
      const intersection_function_table<triangle_data> table;
      const auto report = [&](intersection_result_ref<triangle_data> hit) {
        put(hit.get_distance()), put(hit.get_triangle_barycentric_coord().y), put(hit.get_ray_origin().x);
      };
      tracer.intersect(up(0.25, 0.5), scene, report);
      tracer.intersect(up(0.5, 0.25), scene, table, report);
      tracer.intersect(up(1, 1), scene, 7u, [&](auto hit, const ray_data uint& payload) { put(int(hit.get_type())), put(payload); });
      tracer.intersect(up(0.1, 0.1), scene, table, 8.0f, [&](auto hit, float payload) { put(int(hit.get_type())), put(payload); });)"),
              near({3, 0.5, 0.25, 3, 0.25, 0.5, 0, 7, 1, 8}));
}

TEST(Rays, AQueryLeavesCandidatesToTheKernel) {
  auto* opaque = triangles(triangleAt(8));
  opaque->setOpaque(true);
  auto* boxes = MTL::AccelerationStructureBoundingBoxGeometryDescriptor::descriptor();
  boxes->setBoundingBoxBuffer(
      makeBuffer<MTL::AxisAlignedBoundingBox>({{{0, 0, 4}, {1, 1, 6}}, {}}));
  boxes->setBoundingBoxCount(2);
  EXPECT_THAT(trace(build(primitives({triangles(triangleAt(2)), opaque, boxes})), "", R"(
      for (uint wanted = 0; wanted < 3; ++wanted) {
        intersection_query<triangle_data> query(up(0.25, 0.25), scene);
        while (query.next()) {
          if (query.get_candidate_geometry_id() != wanted) continue;
          if (query.get_candidate_intersection_type() == intersection_type::triangle) query.commit_triangle_intersection();
          else query.commit_bounding_box_intersection(5);
        }
        put(query.get_committed_distance()), put(int(query.get_committed_intersection_type()));
      })"),
              ElementsAre(2, 1, 8, 1, 5, 2));
}

TEST(Rays, IntersectionFunctionsGetBuffersAndPayloads) {
  MTL::Library* library = makeLibrary(std::string(kPrelude) + R"(
    struct Found { bool accept [[accept_intersection]]; float distance [[distance]]; };
    struct Notes { float radius; uint refused; };
    [[intersection(bounding_box, triangle_data)]]
    Found sphere(float3 from [[origin]], uint id [[primitive_id]], ray_data Notes& notes [[payload]],
                 const device float* radii [[buffer(3)]]) {
      notes.radius = radii[id];
      const float square = radii[id] * radii[id] - length_squared(from.xy);
      return {square >= 0, 10 - sqrt(square)};
    }
    [[intersection(triangle, triangle_data)]]
    bool left_half(float2 place [[barycentric_coord]], ray_data Notes& notes [[payload]]) {
      notes.refused += place.x >= 0.5;
      return place.x < 0.5;
    }
    kernel void k(device float4* out, primitive_acceleration_structure scene,
                  intersection_function_table<triangle_data> table, uint i [[thread_position_in_grid]]) {
      Notes notes{};
      const auto hit = intersector<triangle_data>().intersect(up(i * 0.6, 0.0001), scene, table, notes);
      out[i] = float4(int(hit.type), i < 2 ? hit.distance : 0, i > 0 ? notes.radius : 0, notes.refused);
    })");
  auto* sphere = pipelines::function(library, "sphere");
  auto* half = pipelines::function(library, "left_half");
  EXPECT_EQ(sphere->functionType(), MTL::FunctionTypeIntersection);
  auto* pipeline =
      pipelines::build(pipelines::describe(pipelines::function(library, "k"), {sphere, half}));
  auto* tableDescriptor = pipelines::make<MTL::IntersectionFunctionTableDescriptor>();
  tableDescriptor->setFunctionCount(2);
  auto* table = pipeline->newIntersectionFunctionTable(tableDescriptor)->autorelease();
  table->setFunction(pipeline->functionHandle(half), 0);
  table->setFunction(pipeline->functionHandle(sphere), 1);
  table->setBuffer(resident(makeBuffer<float>({0, 1})), 4, 3);
  auto* boxes = MTL::AccelerationStructureBoundingBoxGeometryDescriptor::descriptor();
  boxes->setBoundingBoxBuffer(makeBuffer<MTL::AxisAlignedBoundingBox>({{{-2, -2, 8}, {2, 2, 12}}}));
  boxes->setBoundingBoxCount(1);
  boxes->setIntersectionFunctionTableOffset(1);
  auto* scene = build(primitives({triangles(triangleAt(1)), boxes}));
  MTL::Buffer* out = makeBuffer(std::vector<float>(12));
  ASSERT_TRUE(compute([&](auto* encoder) {
    encoder->setComputePipelineState(pipeline);
    encoder->setBuffer(out, 0, 0);
    encoder->setAccelerationStructure(scene, 1);
    encoder->setIntersectionFunctionTable(table, 2);
    encoder->dispatchThreads({3, 1, 1}, {32, 1, 1});
  }));
  EXPECT_THAT(read<float>(out), near({1, 1, 0, 0, 2, 9.2, 1, 1, 0, 0, 1, 0}));
}

TEST(Rays, NoneSlipsBetweenTriangles) {
  constexpr int kSide = 24;
  const auto vertex = [](int x, int y) {
    return Point(0.37F * x, 0.41F * y, 30 + 0.1F * std::sin(x * 1.7F + y));
  };
  std::vector<Point> corners;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x)
      corners.insert(corners.end(), {vertex(x, y), vertex(x + 1, y), vertex(x, y + 1),
                                     vertex(x + 1, y), vertex(x + 1, y + 1), vertex(x, y + 1)});
  }
  auto* scene = build(primitives({triangles(corners)}));
  auto* pipeline = makePipeline(std::string(kPrelude) + R"(
    kernel void k(device atomic_uint* counts, primitive_acceleration_structure scene,
                  const device packed_float3* corners, uint2 i [[thread_position_in_grid]]) {
      const float3 target = mix(float3(corners[i.y]), float3(corners[i.y / 3 * 3 + (i.y + 1) % 3]), i.x / 16 / 16.0f);
      if (any(target.xy < 0.1 || target.xy > 8.5)) return;
      const float3 from = i.x % 16 == 0 ? float3(target.xy, 0) : float3(i.x % 16 * 0.77, i.x % 5 * 1.3, -1);
      const bool hits = intersector<>().intersect(ray(from, target - from), scene).type != intersection_type::none;
      atomic_fetch_add_explicit(counts + hits, 1, memory_order_relaxed);
    })",
                                "k");
  MTL::Buffer* counts = makeBuffer(std::vector<uint32_t>(2));
  ASSERT_TRUE(compute([&](auto* encoder) {
    encoder->setComputePipelineState(pipeline);
    encoder->setBuffer(counts, 0, 0);
    encoder->setAccelerationStructure(scene, 1);
    encoder->setBuffer(makeBuffer(corners), 0, 2);
    encoder->dispatchThreads({48, corners.size() / 2, 1}, {16, 2, 1});
  }));
  EXPECT_THAT(read<uint32_t>(counts), ElementsAre(0, testing::Gt(50'000)));
}

TEST(AccelerationStructures, AreRefittedCopiedAndCompacted) {
  std::vector<Point> corners;
  for (int i = 0; i < 100; ++i)
    std::ranges::copy(triangleAt(5 + std::floor(i / 4.0F)), std::back_inserter(corners));
  auto* geometry = triangles(corners);
  auto* descriptor = primitives({geometry});
  descriptor->setUsage(MTL::AccelerationStructureUsageRefit);
  auto* original = build(descriptor);
  auto* copy = device()->newAccelerationStructure(descriptor)->autorelease();
  MTL::Buffer* size = makeBuffer<uint32_t>({0});
  std::ranges::copy(triangleAt(2), static_cast<Point*>(geometry->vertexBuffer()->contents()) + 150);
  ASSERT_TRUE(encodeStructures([&](auto* encoder) {
    encoder->copyAccelerationStructure(original, copy);
    encoder->refitAccelerationStructure(original, descriptor, nullptr, nullptr, 0);
    encoder->writeCompactedAccelerationStructureSize(original, size, 0);
  }));
  auto* compact = device()->newAccelerationStructure(read<uint32_t>(size)[0])->autorelease();
  EXPECT_LT(compact->size(), original->size());
  ASSERT_TRUE(encodeStructures(
      [&](auto* encoder) { encoder->copyAndCompactAccelerationStructure(original, compact); }));
  EXPECT_EQ(distanceIn(copy), 5);
  EXPECT_EQ(distanceIn(compact), 2);
}

TEST(AccelerationStructures, MayBeEmptyOrDegenerate) {
  EXPECT_EQ(distanceIn(build(primitives({triangles({})}))), -1);
  std::vector<Point> corners(300, Point(0.25, 0.25, 1));
  corners.insert(corners.end(),
                 {{NAN, 0, 1}, {1, 0, 1}, {0, 1, 1}, {0, 0, 1}, {INFINITY, 0, 1}, {0, 1, 1}});
  // The heuristic would split these off one at a time.
  for (int i = 2; i < 126; ++i)
    std::ranges::copy(triangleAt(std::ldexp(1.0F, i)), std::back_inserter(corners));
  EXPECT_EQ(distanceIn(build(primitives({triangles(corners)}))), 4);
}

TEST(AccelerationStructures, ErrorsNameTheCause) {
  expectFindings({"api-misuse"});
  const auto refusal = [](const NS::Object* geometry) {
    return commands::complaintOf(
        [&] { EXPECT_EQ(device()->newAccelerationStructure(primitives({geometry})), nullptr); });
  };
  EXPECT_THAT(refusal(MTL::AccelerationStructureCurveGeometryDescriptor::descriptor()),
              HasSubstr("curves are not supported"));
  EXPECT_THAT(refusal(MTL::AccelerationStructureMotionTriangleGeometryDescriptor::descriptor()),
              HasSubstr("motion is not supported"));
  EXPECT_THAT(
      compileError("kernel void k() { raytracing::intersector<raytracing::primitive_motion> i; }"),
      HasSubstr("motion is not supported"));
  EXPECT_THAT(compileError("[[intersection(bounding_box)]] bool f() { return true; }"),
              HasSubstr("[[distance]]"));

  auto* geometry = triangles(triangleAt(1));
  auto* descriptor = primitives({geometry});
  auto* structure = build(descriptor);
  EXPECT_THAT(encodeStructures([&](auto* encoder) {
                encoder->refitAccelerationStructure(structure, descriptor, nullptr, nullptr, 0);
              }).message(),
              HasSubstr("without AccelerationStructureUsageRefit"));
  const auto rebuild = [&] {
    return encodeStructures([&](auto* encoder) {
      encoder->buildAccelerationStructure(structure, descriptor, nullptr, 0);
    });
  };
  geometry->setIndexBuffer(makeBuffer<uint32_t>({0, 1, 7}));
  EXPECT_THAT(rebuild().message(), HasSubstr("geometry 0: the vertex buffer is too short for 8"));
  geometry->setTriangleCount(50);
  EXPECT_THAT(rebuild().message(),
              HasSubstr("but the acceleration structure has " + std::to_string(structure->size())));
}

}  // namespace
}  // namespace ingot::test::rays
