#pragma once

#include <ingot/tensors/operation.h>

namespace mpp::tensor_ops {

struct matmul2d_descriptor {
  enum class mode { multiply, multiply_accumulate };

  int m, n, k;
  bool transpose_left, transpose_right, relaxed_precision;
  mode matmul_mode;

  // A length that is not positive comes from the tensors.
  constexpr matmul2d_descriptor(int m, int n, int k = metal::dynamic_length_v<int>,
                                bool transpose_left = false, bool transpose_right = false,
                                bool relaxed_precision = false, mode matmul_mode = mode::multiply)
      : m(m),
        n(n),
        k(k),
        transpose_left(transpose_left),
        transpose_right(transpose_right),
        relaxed_precision(relaxed_precision),
        matmul_mode(matmul_mode) {}
};

template <matmul2d_descriptor Descriptor, class Scope, class... Arguments>
class matmul2d {
  static_assert(Descriptor.m > 0 && Descriptor.n > 0,
                "M and N of a matmul2d are positive constants");

  static constexpr constant int __m = Descriptor.m, __n = Descriptor.n, __k = Descriptor.k;
  static constexpr constant bool __transposes_left = Descriptor.transpose_left;
  static constexpr constant bool __transposes_right = Descriptor.transpose_right;
  static constexpr constant bool __is_one_simdgroup = __is_same(Scope, metal::execution_simdgroup);

  using __tile = decltype(__ingot::layout_in<__m, __n>(Scope()));

  // The layout of a factor with this many lines. `Across` says that they run along its rows.
  template <int Lines, bool Across>
  static auto __factor_layout() {
    static_assert(__is_one_simdgroup, "a cooperative factor needs the scope execution_simdgroup");
    static_assert(__k > 0, "a cooperative factor needs a constant K");
    return __ingot::fragment_layout<Across ? Lines : __k, Across ? __k : Lines, 1>();
  }

  template <class Factor>
  static int __depth_of(const Factor& factor, bool across) {
    if constexpr (__ingot::is_tensor<Factor>) {
      return factor.get_extent(across ? 0 : 1);
    } else {
      return __k;
    }
  }

  template <int Lines, bool Across, bool Transposed, class Factor>
  static auto __factor(const Factor& factor) {
    static_assert(Factor::get_rank() == 2, "the factors of a matmul2d have two dimensions");
    if constexpr (__ingot::is_tensor<Factor>) {
      const int count = __ingot::smaller(Lines, factor.get_extent(Across ? 1 : 0));
      return [count, data = factor.__view().data, stride = long(factor.get_stride(1))](int i) {
        return __ingot::line<typename Factor::element_type>{data, i * (Across ? stride : 1),
                                                            Across ? 1 : stride, i < count};
      };
    } else {
      static_assert(__is_same(typename Factor::layout, decltype(__factor_layout<Lines, Across>())),
                    "the cooperative factor does not have the shape that the descriptor gives");
      return __ingot::held_factor<Factor, Transposed>{factor};
    }
  }

  // Leaves the whole product to the target, and returns false if that has no better way.
  template <class Left, class Right, class Sum>
  static bool __add_as_one(const Left& left, const Right& right, int depth, Sum* sums) {
    using Element = typename Left::value_type;
    if constexpr (__ingot::is_narrow_in_device<Left> && __ingot::is_narrow_in_device<Right> &&
                  __is_same(Element, typename Right::value_type) &&
                  !__is_same(Scope, metal::execution_thread)) {
      constexpr int flags =
          !__is_same(Element, half) + 2 * __transposes_left + 4 * __transposes_right;
      return __ingot::op::tile_product(
          __m, __n, __tile::groups_down * __tile::groups_across, __tile::groups_across, flags,
          left.__view().data, left.get_stride(1), left.get_extent(__transposes_left ? 0 : 1),
          right.__view().data, right.get_stride(1), right.get_extent(__transposes_right ? 1 : 0),
          depth, sums);
    } else {
      return false;
    }
  }

  template <int Kept, class Element, class Index>
  static auto __reduction() {
    static_assert(__is_one_simdgroup, "a reduction needs the scope execution_simdgroup");
    return metal::cooperative_tensor<__ingot::plain<Element>,
                                     metal::extents<Index, Kept == 0 ? __n : __m>,
                                     __ingot::line_layout<__tile, Kept>>();
  }

  template <class Result, class Source>
  static Result __converted(const Source& source) {
    static_assert(__is_same(typename Source::layout, typename Result::layout),
                  "the cooperative tensor does not have the shape of this factor");
    Result result;
    __INGOT_UNROLLED for (int i = 0; i < Result::get_capacity(); ++i) result[i] =
        typename Result::value_type(source[i]);
    return result;
  }

 public:
  // What lies outside a tensor's extents reads as zero, and is not written.
  template <class Left, class Right, class Destination>
  void run(const Left& left, const Right& right, Destination&& destination) const {
    const auto a = __factor<__m, !__transposes_left, __transposes_left>(left);
    const auto b = __factor<__n, __transposes_right, __transposes_right>(right);
    int depth = __ingot::smaller(__depth_of(left, !__transposes_left),
                                 __depth_of(right, __transposes_right));
    if constexpr (__k > 0) depth = __ingot::smaller(depth, __k);

    using Element = typename __ingot::plain<Destination>::value_type;
    constexpr bool accumulates =
        Descriptor.matmul_mode == matmul2d_descriptor::mode::multiply_accumulate;
    __ingot::compute_into<__ingot::cooperative_tile<Element, int, __tile>, accumulates, Left,
                          Right>(destination, [&](auto* sums) {
      if constexpr (__ingot::is_tensor<Left> && __ingot::is_tensor<Right>) {
        if (!__add_as_one(left, right, depth, sums))
          __ingot::add_products(__tile(), a, b, depth, sums);
      } else {
        __INGOT_UNROLLED for (int k = 0; k < __k; k += __ingot::fragment_size)
            __ingot::add_fragment_products<__tile>(a, b, k, depth, sums);
      }
    });
  }

  template <class Left, class Right, class Element, class Index = int>
  auto get_destination_cooperative_tensor() const {
    return __ingot::cooperative_tile<Element, Index, __tile>();
  }

  // These take the types of the three elements, and perhaps a cooperative tensor to copy.
  template <class Left, class Right, class Element, class Index = int>
  auto get_left_input_cooperative_tensor() const {
    return __ingot::cooperative_tile<Left, Index,
                                     decltype(__factor_layout<__m, !__transposes_left>())>();
  }
  template <class Left, class Right, class Element, class Index = int>
  auto get_right_input_cooperative_tensor() const {
    return __ingot::cooperative_tile<Right, Index,
                                     decltype(__factor_layout<__n, __transposes_right>())>();
  }
  template <class Left, class Right, class Element, class Index = int, class Source>
  auto get_left_input_cooperative_tensor(const Source& source) const {
    return __converted<decltype(get_left_input_cooperative_tensor<Left, Right, Element, Index>())>(
        source);
  }
  template <class Left, class Right, class Element, class Index = int, class Source>
  auto get_right_input_cooperative_tensor(const Source& source) const {
    return __converted<decltype(get_right_input_cooperative_tensor<Left, Right, Element, Index>())>(
        source);
  }

  template <class Left, class Right, class Element, class Index = int, class Source>
  bool is_compatible_as_left_input(const Source&) const {
    return __is_same(typename Source::layout, decltype(__factor_layout<__m, !__transposes_left>()));
  }
  template <class Left, class Right, class Element, class Index = int, class Source>
  bool is_compatible_as_right_input(const Source&) const {
    return __is_same(typename Source::layout, decltype(__factor_layout<__n, __transposes_right>()));
  }

  template <class Left, class Right, class Element, class Index = int>
  auto get_row_reduction_destination_cooperative_tensor() const {
    return __reduction<1, Element, Index>();
  }
  template <class Left, class Right, class Element, class Index = int>
  auto get_column_reduction_destination_cooperative_tensor() const {
    return __reduction<0, Element, Index>();
  }
};

}  // namespace mpp::tensor_ops
