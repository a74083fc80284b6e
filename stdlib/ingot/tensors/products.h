// The products behind matmul2d and convolution2d. Each adds `depth` terms to a thread's sums.
//
// A factor in memory is a function that gives a `line`: a row of the left factor, or a column of the
// right one. Any other factor is a `held_factor`.
#pragma once

#include <ingot/tensors/fragments.h>

namespace __ingot {

template <class Element>
struct line {
  typedef typename storage<Element>::number value_type;
  typename storage<Element>::pointer data;
  long first;
  long step;
  bool exists;  // One that does not exist reads as zeros.

  value_type operator[](int k) const { return storage<Element>::read(data, first + k * step); }
  value_type get(int k, int depth) const {
    return exists && k < depth ? (*this)[k] : value_type(0);
  }
};

template <class Cooperative, bool Transposed>
struct held_factor {
  typedef typename Cooperative::value_type value_type;
  const Cooperative& tensor;

  // The place is counted in fragments, after any transposition.
  fragment<value_type> at(int row, int column) const {
    const int first = (Transposed ? column * Cooperative::layout::across + row
                                  : row * Cooperative::layout::across + column) * fragment_share;
    fragment<value_type> values;
    each<fragment_share>([&](int i) {
      values[i] = tensor.is_valid_element(first + i) ? tensor[first + i] : value_type(0);
    });
    return values;
  }
};

template <class Lines>
auto left_fragment(const Lines& rows, int row, int k, int depth) {
  fragment<typename decltype(rows(0))::value_type> values;
  each<fragment_share>([&](int i) {
    values[i] = rows(row + fragment_row(i)).get(k + fragment_column(i), depth);
  });
  return values;
}

template <class Lines>
auto right_fragment(const Lines& columns, int column, int k, int depth) {
  fragment<typename decltype(columns(0))::value_type> values;
  each<fragment_share>([&](int i) {
    values[i] = columns(column + fragment_column(i)).get(k + right_factor_row(i), depth);
  });
  return values;
}

template <class Cooperative, bool Transposed>
auto left_fragment(const held_factor<Cooperative, Transposed>& factor, int row, int k, int) {
  const auto values = factor.at(row / fragment_size, k / fragment_size);
  return Transposed ? transposed(values) : values;
}

template <class Cooperative, bool Transposed>
auto right_fragment(const held_factor<Cooperative, Transposed>& factor, int column, int k, int) {
  const auto values = factor.at(k / fragment_size, column / fragment_size);
  return Transposed ? transposed_as_right_factor(values) : as_right_factor(values);
}

// Adds the 16 terms from `k` on.
template <class Tile, class Left, class Right, class Sum>
void add_fragment_products(const Left& left, const Right& right, int k, int depth, Sum* sums) {
  decltype(right_fragment(right, 0, 0, 0)) b[Tile::across];
  __INGOT_UNROLLED for (int j = 0; j < Tile::across; ++j)
    b[j] = right_fragment(right, Tile::first_column() + j * fragment_size, k, depth);
  __INGOT_UNROLLED for (int i = 0; i < Tile::down; ++i) {
    const auto a = left_fragment(left, Tile::first_row() + i * fragment_size, k, depth);
    __INGOT_UNROLLED for (int j = 0; j < Tile::across; ++j)
      multiply_fragments(a, b[j], sums + (i * Tile::across + j) * fragment_share);
  }
}

// A panel is this many rows of 32 columns of the right factor, which fill half of a first-level cache.
constexpr constant int panel_depth = 128;
// The sums of this many rows of 32 columns stay in registers.
constexpr constant int strip_rows = 2;

// Adds a panel's terms to the lane's column of one strip of rows.
template <class Lines, class Sum>
void add_strip(const Lines& rows, int first_row, int first_k, const Sum* panel, int count, Sum* sums) {
  decltype(rows(0)) strip[strip_rows];
  decltype(rows(0)) any = {};
  each<strip_rows>([&](int i) {
    strip[i] = rows(first_row + i);
    if (strip[i].exists) any = strip[i];
  });
  if (!any.exists) return;
  // A missing row reads another in its place, so that the loop has no test.
  each<strip_rows>([&](int i) {
    strip[i].first = (strip[i].exists ? strip[i].first : any.first) + first_k * strip[i].step;
  });

  Sum terms[strip_rows] = {};
  for (int k = 0; k < count; ++k) {
    each<strip_rows>([&](int i) { terms[i] += Sum(strip[i][k]) * panel[k]; });
  }
  each<strip_rows>([&](int i) {
    if (strip[i].exists) sums[i] += terms[i];
  });
}

// Adds a column in each lane to the two fragments that hold those 32 columns, from `first` on.
template <class Tile, class Sum>
void add_columns_to_fragments(const Sum* own, int first, Sum* sums) {
  for (int i = 0; i < Tile::down; ++i) {
    metal::array<Sum, fragment_size> part;
    each<fragment_size>([&](int e) { part[e] = own[i * fragment_size + e]; });
    part = columns_as_fragments(part);
    each<2 * fragment_share>([&](int e) {
      if (first + e / fragment_share < Tile::across)
        sums[(i * Tile::across + first) * fragment_share + e] += part[e];
    });
  }
}

// Where lanes are those of vector registers, each takes a column. Then an element of the left
// factor is one load for all of them, and a private array is a packed panel of the right.
// Neighbouring panels are packed together, since each row of the factor may miss every cache.
template <class Tile, class Left, class Right, class Sum>
void add_column_products(const Left& rows, const Right& columns, int depth, Sum* sums) {
  constexpr int height = Tile::down * fragment_size;
  constexpr int panels = Tile::across % 4 == 0 ? 2 : 1;
  __INGOT_ROLLED for (int j = 0; j < Tile::across; j += 2 * panels) {
    decltype(columns(0)) column[panels];
    bool all_exist = true;
    each<panels>([&](int p) {
      column[p] = columns(Tile::first_column() + (j + 2 * p) * fragment_size + op::lane());
      column[p].exists &= j + 1 < Tile::across || op::lane() < fragment_size;
      all_exist &= metal::simd_all(column[p].exists);
    });
    Sum own[panels * height] = {};
    for (int first = 0; first < depth; first += panel_depth) {
      const int count = depth - first < panel_depth ? depth - first : panel_depth;
      Sum packed[panels * panel_depth];
      // Without the tests, the processor gets to the loads of many more rows while it waits for one.
      const auto pack = [&](bool tests) {
        for (int k = 0; k < count; ++k) {
          each<panels>([&](int p) {
            const bool exists = !tests || column[p].exists;
            packed[p * panel_depth + k] = exists ? Sum(column[p][first + k]) : Sum(0);
          });
        }
      };
      all_exist ? pack(false) : pack(true);
      __INGOT_ROLLED for (int p = 0; p < panels; ++p) {
        for (int i = 0; i < height; i += strip_rows) {
          add_strip(rows, Tile::first_row() + i, first, packed + p * panel_depth, count,
                    own + p * height + i);
        }
      }
    }
    __INGOT_ROLLED for (int p = 0; p < panels; ++p)
      add_columns_to_fragments<Tile>(own + p * height, j + 2 * p, sums);
  }
}

template <int Rows, int Columns, int Simdgroups, class Left, class Right, class Sum>
void add_products(fragment_layout<Rows, Columns, Simdgroups> tile, const Left& rows,
                  const Right& columns, int depth, Sum* sums) {
  using Tile = decltype(tile);
  if (op::has_vector_lanes()) return add_column_products<Tile>(rows, columns, depth, sums);
  for (int k = 0; k < depth; k += fragment_size)
    add_fragment_products<Tile>(rows, columns, k, depth, sums);
}

template <int Rows, int Columns, class Left, class Right, class Sum>
void add_products(thread_layout<Rows, Columns>, const Left& rows, const Right& columns, int depth,
                  Sum* sums) {
  for (int k = 0; k < depth; ++k) {
    __INGOT_UNROLLED for (int i = 0; i < Rows * Columns; ++i)
      sums[i] += Sum(rows(i / Columns).get(k, depth)) * Sum(columns(i % Columns).get(k, depth));
  }
}

}  // namespace __ingot
