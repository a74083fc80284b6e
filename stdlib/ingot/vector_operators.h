// Operators work on each component. A scalar operand is converted to the component type.
#pragma once

#include <ingot/vector.h>

namespace __ingot::types {

#define __INGOT_VECTOR_VECTOR(c, op) (a c op b c)
#define __INGOT_VECTOR_SCALAR(c, op) (a c op b)
#define __INGOT_SCALAR_VECTOR(c, op) (a op b c)

#define __INGOT_BINARY_OPERATOR(R, op)                                             \
  template <class T, int N, bool P, bool Q>                                        \
  constexpr __vector<R, N> operator op(__vector<T, N, P> a, __vector<T, N, Q> b) { \
    __INGOT_RETURN_VECTOR(R, N, __INGOT_VECTOR_VECTOR, op);                        \
  }                                                                                \
  template <class T, int N, bool P>                                                \
  constexpr __vector<R, N> operator op(__vector<T, N, P> a, given<T> b) {          \
    __INGOT_RETURN_VECTOR(R, N, __INGOT_VECTOR_SCALAR, op);                        \
  }                                                                                \
  template <class T, int N, bool P>                                                \
  constexpr __vector<R, N> operator op(given<T> a, __vector<T, N, P> b) {          \
    __INGOT_RETURN_VECTOR(R, N, __INGOT_SCALAR_VECTOR, op);                        \
  }

__INGOT_BINARY_OPERATOR(T, +)
__INGOT_BINARY_OPERATOR(T, -)
__INGOT_BINARY_OPERATOR(T, *)
__INGOT_BINARY_OPERATOR(T, /)
__INGOT_BINARY_OPERATOR(T, %)
__INGOT_BINARY_OPERATOR(T, &)
__INGOT_BINARY_OPERATOR(T, |)
__INGOT_BINARY_OPERATOR(T, ^)
__INGOT_BINARY_OPERATOR(bool, ==)
__INGOT_BINARY_OPERATOR(bool, !=)
__INGOT_BINARY_OPERATOR(bool, <)
__INGOT_BINARY_OPERATOR(bool, >)
__INGOT_BINARY_OPERATOR(bool, <=)
__INGOT_BINARY_OPERATOR(bool, >=)
__INGOT_BINARY_OPERATOR(bool, &&)
__INGOT_BINARY_OPERATOR(bool, ||)

// Components are not promoted, so a count keeps only as many bits as their own width needs.
#define __INGOT_SHIFT_BY_VECTOR(c, op) (a c op(b c & (sizeof(T) * 8 - 1)))
#define __INGOT_SHIFT_BY_SCALAR(c, op) (a c op(b & (sizeof(T) * 8 - 1)))

#define __INGOT_SHIFT_OPERATOR(op)                                                 \
  template <class T, class U, int N, bool P, bool Q>                               \
  constexpr __vector<T, N> operator op(__vector<T, N, P> a, __vector<U, N, Q> b) { \
    __INGOT_RETURN_VECTOR(T, N, __INGOT_SHIFT_BY_VECTOR, op);                      \
  }                                                                                \
  template <class T, int N, bool P>                                                \
  constexpr __vector<T, N> operator op(__vector<T, N, P> a, uint b) {              \
    __INGOT_RETURN_VECTOR(T, N, __INGOT_SHIFT_BY_SCALAR, op);                      \
  }                                                                                \
  template <class T, int N, bool P>                                                \
  constexpr __vector<T, N> operator op(given<T> a, __vector<T, N, P> b) {          \
    return __vector<T, N>(a) op b;                                                 \
  }

__INGOT_SHIFT_OPERATOR(<<)
__INGOT_SHIFT_OPERATOR(>>)

#define __INGOT_PREFIX(c, op) (op a c)

#define __INGOT_UNARY_OPERATOR(R, op)                         \
  template <class T, int N, bool P>                           \
  constexpr __vector<R, N> operator op(__vector<T, N, P> a) { \
    __INGOT_RETURN_VECTOR(R, N, __INGOT_PREFIX, op);          \
  }

__INGOT_UNARY_OPERATOR(T, +)
__INGOT_UNARY_OPERATOR(T, -)
__INGOT_UNARY_OPERATOR(T, ~)
__INGOT_UNARY_OPERATOR(bool, !)

template <int N, bool P>
constexpr __vector<bool, N> operator~(__vector<bool, N, P> a) {
  return !a;
}

}  // namespace __ingot::types

// The operators above deduce their operands, so they miss a class that only converts to a vector.
// Within such a Wrapper of a T, this defines an operator that converts it first.
#define __INGOT_UNWRAPPING_OPERATOR(Wrapper, op, condition)           \
  template <class U, bool applies = condition, __INGOT_IF(applies)>   \
  friend constexpr auto operator op(Wrapper a, U b) {                 \
    return a.operator T() op b;                                       \
  }                                                                   \
  template <class U, __INGOT_IF(condition && !__is_same(U, Wrapper))> \
  friend constexpr auto operator op(U a, Wrapper b) {                 \
    return a op b.operator T();                                       \
  }
