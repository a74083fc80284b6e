// What SIMD-group and quad functions share: moving any scalar or vector through 32-bit operations.
#pragma once

#include <ingot/operations.h>
#include <metal_types>

namespace metal {

// Apple's name, which programs use.
template <class T, class = void>
struct __is_valid_simdgroup_type
    : bool_constant<__is_arithmetic(make_scalar_t<T>) && !__is_same(make_scalar_t<T>, bool) &&
                    sizeof(make_scalar_t<T>) <= 4> {};

}  // namespace metal

#define __INGOT_LANE_TEMPLATE \
  template <class T, __INGOT_IF(::metal::__is_valid_simdgroup_type<T>::value)>

namespace __ingot {

template <class T>
T from_lane(T x, uint lane) {
  if constexpr (sizeof(T) == 4) {
    return __builtin_bit_cast(T, op::shuffle(__builtin_bit_cast(uint, x), lane));
  } else if constexpr (shape<T>::size == 0) {
    using Bits = bits<T>;
    return __builtin_bit_cast(T, Bits(op::shuffle(__builtin_bit_cast(Bits, x), lane)));
  } else {
#define __INGOT_FROM_LANE(c, unused) from_lane(x c, lane)
    __INGOT_RETURN_VECTOR(typename T::value_type, T::__size, __INGOT_FROM_LANE, );
  }
}

// The functions that move values between the lanes of each aligned run of `width`.
#define __INGOT_SHUFFLES(group, width)                                                             \
  __INGOT_LANE_TEMPLATE T group##_shuffle(T x, ushort lane) {                                      \
    const uint first = width == 32 ? 0 : __ingot::op::lane() / width * width;                      \
    return __ingot::from_lane(x, first + uint(lane) % width);                                      \
  }                                                                                                \
  __INGOT_LANE_TEMPLATE T group##_broadcast(T x, ushort lane) { return group##_shuffle(x, lane); } \
  __INGOT_LANE_TEMPLATE T group##_broadcast_first(T x) {                                           \
    return group##_shuffle(x, __builtin_ctzg(__ingot::group##_voters(true), 0));                   \
  }                                                                                                \
  __INGOT_LANE_TEMPLATE T group##_shuffle_xor(T x, ushort mask) {                                  \
    return __ingot::from_lane(x, __ingot::op::lane() ^ uint(mask) % width);                        \
  }                                                                                                \
  __INGOT_LANE_TEMPLATE T group##_shuffle_down(T x, ushort delta) {                                \
    const uint own = __ingot::op::lane();                                                          \
    return __ingot::from_lane(x, own % width + delta < width ? own + delta : own);                 \
  }                                                                                                \
  __INGOT_LANE_TEMPLATE T group##_shuffle_up(T x, ushort delta) {                                  \
    const uint own = __ingot::op::lane();                                                          \
    return __ingot::from_lane(x, own % width >= delta ? own - delta : own);                        \
  }                                                                                                \
  __INGOT_LANE_TEMPLATE T group##_shuffle_rotate_down(T x, ushort delta) {                         \
    return group##_shuffle(x, __ingot::op::lane() + delta);                                        \
  }                                                                                                \
  __INGOT_LANE_TEMPLATE T group##_shuffle_rotate_up(T x, ushort delta) {                           \
    return group##_shuffle(x, __ingot::op::lane() - delta);                                        \
  }                                                                                                \
  __INGOT_LANE_TEMPLATE T group##_shuffle_and_fill_down(T x, __ingot::given<T> filling,            \
                                                        ushort delta, ushort modulo = width) {     \
    const uint place = __ingot::op::lane() & (modulo - 1);                                         \
    return __ingot::rotated_with_filling(x, filling, delta, modulo, place + delta >= modulo);      \
  }                                                                                                \
  __INGOT_LANE_TEMPLATE T group##_shuffle_and_fill_up(T x, __ingot::given<T> filling,              \
                                                      ushort delta, ushort modulo = width) {       \
    const uint place = __ingot::op::lane() & (modulo - 1);                                         \
    return __ingot::rotated_with_filling(x, filling, -uint(delta), modulo, place < delta);         \
  }

// `modulo` is a power of two.
template <class T>
T rotated_with_filling(T x, T filling, uint step, uint modulo, bool wraps) {
  const uint own = op::lane();
  const uint source = (own & -modulo) | ((own + step) & (modulo - 1));
  const T moved = from_lane(x, source);
  const T filled = from_lane(filling, source);
  return wraps ? filled : moved;
}

// A bit for each active lane of the caller's group for which `vote` is true.
inline uint simd_voters(bool vote) { return op::ballot(vote); }
inline uint quad_voters(bool vote) { return op::ballot(vote) >> (op::lane() & ~3u) & 15; }

#define __INGOT_VOTES(group, width, Bits)                                                   \
  class group##_vote {                                                                      \
   public:                                                                                  \
    typedef Bits vote_t;                                                                    \
    constexpr explicit group##_vote(vote_t bits = 0)                                        \
        : __bits(width == 4 ? bits & __every : bits) {}                                     \
    constexpr explicit operator vote_t() const { return __bits; }                           \
    constexpr bool all() const { return (__bits & __every) == __every; }                    \
    constexpr bool any() const { return (__bits & __every) != 0; }                          \
                                                                                            \
   private:                                                                                 \
    static constexpr vote_t __every = (1ul << width) - 1;                                   \
    vote_t __bits;                                                                          \
  };                                                                                        \
  inline group##_vote group##_ballot(bool vote) {                                           \
    return group##_vote(__ingot::group##_voters(vote));                                     \
  }                                                                                         \
  inline group##_vote group##_active_threads_mask() { return group##_ballot(true); }        \
  inline bool group##_all(bool vote) { return __ingot::group##_voters(!vote) == 0; }        \
  inline bool group##_any(bool vote) { return __ingot::group##_voters(vote) != 0; }         \
  inline bool group##_is_first() {                                                          \
    return __builtin_ctzg(__ingot::group##_voters(true), 0) == __ingot::op::lane() % width; \
  }                                                                                         \
  inline bool group##_is_helper_thread() { return false; }

// Defines a reduction or a prefix operation, given its value for the scalar x of type T.
#define __INGOT_ACROSS_LANES(name, ...)                                               \
  __INGOT_LANE_TEMPLATE T name(T x) {                                                 \
    if constexpr (__ingot::shape<T>::size == 0) {                                     \
      return static_cast<T>(__VA_ARGS__);                                             \
    } else {                                                                          \
      __INGOT_RETURN_VECTOR(typename T::value_type, T::__size, __INGOT_CALL_1, name); \
    }                                                                                 \
  }

}  // namespace __ingot
