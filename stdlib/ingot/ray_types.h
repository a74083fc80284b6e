// What describes a ray query, and the handles that it takes.
#pragma once

#include <ingot/bvh.h>
#include <ingot/instance_descriptors.h>
#include <metal_visible_function_table>

namespace metal::raytracing {

struct instancing {};
struct triangle_data {};
struct world_space_data {};
struct extended_limits {};
struct primitive_motion {};
struct instance_motion {};
struct curve_data {};
template <uint count>
struct max_levels {};

enum class intersection_type { none, triangle, bounding_box, curve };
enum class winding { clockwise, counterclockwise };
enum class triangle_cull_mode { none, front, back };
enum class opacity_cull_mode { none, opaque, non_opaque };
enum class forced_opacity { none, opaque, non_opaque };

#define __INGOT_GEOMETRY_SET(name, ...)                                               \
  enum class name { none = 0, triangle = 1, bounding_box = 2, curve = 4, __VA_ARGS__ }; \
  constexpr name operator|(name a, name b) { return name(int(a) | int(b)); }          \
  constexpr name operator&(name a, name b) { return name(int(a) & int(b)); }
__INGOT_GEOMETRY_SET(geometry_cull_mode)
__INGOT_GEOMETRY_SET(geometry_type, all = 7)

struct ray {
  ray(float3 origin = 0.0f, float3 direction = 0.0f, float min_distance = 0.0f,
      float max_distance = INFINITY)
      : origin(origin),
        direction(direction),
        min_distance(min_distance),
        max_distance(max_distance) {}

  float3 origin;
  float3 direction;
  float min_distance;
  float max_distance;
};

struct intersection_params {
#define __INGOT_RAY_SETTING(Type, setter, getter, field, initial) \
  Type field = initial;                                           \
  void setter(Type value) { field = value; }                      \
  Type getter() const { return field; }

  __INGOT_RAY_SETTING(winding, set_triangle_front_facing_winding, get_triangle_front_facing_winding,
                      __winding, {})
  __INGOT_RAY_SETTING(triangle_cull_mode, set_triangle_cull_mode, get_triangle_cull_mode,
                      __culled_side, {})
  __INGOT_RAY_SETTING(geometry_cull_mode, set_geometry_cull_mode, get_geometry_cull_mode,
                      __culled_geometry, {})
  __INGOT_RAY_SETTING(opacity_cull_mode, set_opacity_cull_mode, get_opacity_cull_mode,
                      __culled_opacity, {})
  __INGOT_RAY_SETTING(forced_opacity, force_opacity, get_forced_opacity, __opacity, {})
  __INGOT_RAY_SETTING(geometry_type, assume_geometry_type, get_geometry_type, __geometry,
                      geometry_type::triangle | geometry_type::bounding_box)
  __INGOT_RAY_SETTING(bool, assume_identity_transforms, should_assume_identity_transforms,
                      __is_identity, false)
  __INGOT_RAY_SETTING(bool, accept_any_intersection, should_accept_any_intersection, __accepts_any,
                      false)
};

}  // namespace metal::raytracing

namespace __ingot {

template <class Tag>
constexpr bool is_max_levels = false;
template <uint count>
constexpr bool is_max_levels<metal::raytracing::max_levels<count>> = true;

template <class... Tags>
struct ray_tags {
  template <class Tag>
  static constexpr bool has = (__is_same(Tag, Tags) || ...);
  static constexpr bool is_instanced = has<metal::raytracing::instancing>;

  static_assert(!has<metal::raytracing::primitive_motion> &&
                    !has<metal::raytracing::instance_motion>,
                "motion is not supported");
  static_assert(!has<metal::raytracing::curve_data>, "curves are not supported");
  static_assert(!(is_max_levels<Tags> || ...),
                "max_levels is not supported: instances have one level");
};

}  // namespace __ingot

namespace metal::raytracing {

template <class... Tags>
struct acceleration_structure {
  static constexpr bool __is_instanced = __ingot::ray_tags<Tags...>::is_instanced;
  static_assert(sizeof(__ingot::ray_tags<Tags...>) != 0);

  constant __ingot::bvh_header* __header = nullptr;

  operator MTLResourceID() const { return {ulong(__header)}; }

  uint get_instance_count() const {
    static_assert(__is_instanced, "only an instance acceleration structure has instances");
    return __header != nullptr ? __header->item_count : 0;
  }

  template <class... Inner>
  acceleration_structure<Inner...> get_acceleration_structure(uint instance) const {
    if (instance >= get_instance_count()) return {};
    return {
        __header->template part<constant __ingot::bvh_header*>(__header->table_offset)[instance]};
  }
};

using primitive_acceleration_structure = acceleration_structure<>;
using instance_acceleration_structure = acceleration_structure<instancing>;

template <class... Tags>
bool is_null_acceleration_structure(acceleration_structure<Tags...> structure) {
  return structure.__header == nullptr;
}
inline bool is_null_primitive_acceleration_structure(primitive_acceleration_structure structure) {
  return structure.__header == nullptr;
}
inline bool is_null_instance_acceleration_structure(instance_acceleration_structure structure) {
  return structure.__header == nullptr;
}

template <class... Tags>
struct intersection_function_table {
  // The number of entries, 31 buffers, and the entries.
  const device ulong* __words = nullptr;

  uint size() const { return __words != nullptr ? __words[0] : 0; }
  bool empty() const { return size() == 0; }

  template <class T>
  T get_buffer(uint index) const {
    if constexpr (__is_reference(T)) {
      return *reinterpret_cast<__remove_reference_t(T)*>(__words[1 + index]);
    } else {
      return reinterpret_cast<T>(__words[1 + index]);
    }
  }

  template <class Function>
  visible_function_table<Function> get_visible_function_table(uint index) const {
    return {get_buffer<const device ulong*>(index)};
  }

  ulong __entry(uint index) const { return index < size() ? __words[32 + ulong(index)] : 0; }
};

template <class... Tags>
bool is_null_intersection_function_table(intersection_function_table<Tags...> table) {
  return table.__words == nullptr;
}

}  // namespace metal::raytracing
