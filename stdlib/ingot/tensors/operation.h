// What matmul2d and convolution2d share: scopes, types and destinations.
#pragma once

#include <ingot/tensors/products.h>

namespace metal {

struct execution_thread {};

template <size_t Count>
struct execution_simdgroups {
  static_assert(Count >= 1 && Count <= 32, "a threadgroup has 1 to 32 SIMD-groups");
};

typedef execution_simdgroups<1> execution_simdgroup;

}  // namespace metal

namespace __ingot {

template <int Rows, int Columns>
thread_layout<Rows, Columns> layout_in(metal::execution_thread);
template <int Rows, int Columns, size_t Count>
fragment_layout<Rows, Columns, Count> layout_in(metal::execution_simdgroups<Count>);

template <class T, class Index, class Tile>
using cooperative_tile =
    metal::cooperative_tensor<plain<T>, metal::extents<Index, Tile::columns, Tile::rows>, Tile>;

template <class T>
constexpr constant bool is_byte = __is_integral(T) && sizeof(T) == 1;

template <class T>
constexpr constant bool is_factor = is_byte<T> || __is_floating_point(T);

template <class Left, class Right, class Result>
constexpr constant bool is_supported_product =
    is_byte<Left> && is_byte<Right>
        ? __is_same(Result, int)
        : is_factor<Left> && is_factor<Right> &&
              (__is_same(Result, float) ||
               (__is_floating_point(Result) && sizeof(Left) <= 2 && sizeof(Right) <= 2 &&
                (__is_same(Result, Left) || __is_same(Result, Right))));

template <class Tensor>
constexpr constant bool is_narrow_in_device =
    __is_floating_point(typename Tensor::value_type) && sizeof(typename Tensor::value_type) == 2 &&
    __is_same(decltype(bytes_at(typename Tensor::data_handle_type())), device uchar*);

constexpr int smaller(int a, int b) { return a < b ? a : b; }

// Calls `add` with the thread's sums, which have the layout of Result. Sums of 16-bit numbers are
// floats until the end.
template <class Result, bool Accumulates, class Left, class Right, class Destination, class Add>
void compute_into(Destination& destination, Add add) {
  using Element = typename Destination::value_type;
  using LeftElement = typename storage<typename Left::value_type>::number;
  using RightElement = typename storage<typename Right::value_type>::number;
  static_assert(is_supported_product<LeftElement, RightElement, Element>,
                "tensor operations do not take this combination of element types");
  if constexpr (is_tensor<plain<Destination>>) {
    Result result;
    if constexpr (Accumulates) result.load(destination);
    compute_into<Result, Accumulates, Left, Right>(result, add);
    result.store(destination);
  } else {
    static_assert(__is_same(typename Destination::layout, typename Result::layout),
                  "the cooperative destination is not from an operation of this shape and scope");
    constexpr int count = Result::get_capacity();
    if constexpr (!Accumulates) destination = Destination();
    if constexpr (sizeof(Element) == sizeof(float)) {
      add(destination.__elements);
    } else {
      float sums[count];
      __INGOT_UNROLLED for (int i = 0; i < count; ++i) sums[i] = destination[i];
      add(sums);
      __INGOT_UNROLLED for (int i = 0; i < count; ++i) destination[i] = Element(sums[i]);
    }
  }
}

}  // namespace __ingot
