// The tuple of the device library, without the cost of the standard one's header.
#pragma once

#include "tilecast_sim/utilities.h"

namespace AscendC {
namespace Std {

template <class... T>
class tuple {};

template <class First, class... Rest>
class tuple<First, Rest...> {
 public:
  constexpr tuple() : first(), rest() {}
  constexpr tuple(const First& head, const Rest&... tail) : first(head), rest(tail...) {}

  /// Also assigns through a tuple of references.
  template <class... Other>
  tuple& operator=(const tuple<Other...>& other) {
    first = other.first;
    assign(rest, other.rest);
    return *this;
  }

  First first;
  tuple<Rest...> rest;

 private:
  static void assign(tuple<>& /*to*/, const tuple<>& /*from*/) {}
  template <class To, class From>
  static void assign(To& to, const From& from) {
    to = from;
  }
};

template <class T>
struct is_tuple : false_type {};
template <class... T>
struct is_tuple<tuple<T...>> : true_type {};
template <class T>
struct is_tuple<const T> : is_tuple<T> {};
template <class T>
constexpr bool is_tuple_v = is_tuple<T>::value;

template <class T>
struct tuple_size;
template <class... T>
struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <class T>
struct tuple_size<const T> : tuple_size<T> {};
template <class T>
constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t N, class T>
struct tuple_element;
template <class First, class... Rest>
struct tuple_element<0, tuple<First, Rest...>> {
  using type = First;
  template <class Tuple>
  static constexpr auto& of(Tuple& all) {
    return all.first;
  }
};
template <size_t N, class First, class... Rest>
struct tuple_element<N, tuple<First, Rest...>> {
  using Next = tuple_element<N - 1, tuple<Rest...>>;
  using type = typename Next::type;
  template <class Tuple>
  static constexpr auto& of(Tuple& all) {
    return Next::of(all.rest);
  }
};
template <size_t N, class T>
struct tuple_element<N, const T> {
  using type = const typename tuple_element<N, T>::type;
};

template <size_t N, class... T>
constexpr auto& get(tuple<T...>& all) {
  return tuple_element<N, tuple<T...>>::of(all);
}
template <size_t N, class... T>
constexpr auto& get(const tuple<T...>& all) {
  return tuple_element<N, tuple<T...>>::of(all);
}

template <class... T>
constexpr tuple<decay_t<T>...> make_tuple(T&&... values) {
  return {values...};
}
template <class... T>
constexpr tuple<T&...> tie(T&... values) {
  return {values...};
}
template <class... T>
constexpr tuple<T&...> forward_as_tuple(T&&... values) {
  return {values...};
}

template <class T, class U>
using IsSame = integral_constant<bool, is_same<T, U>::value>;
template <class T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
template <class...>
constexpr bool always_false_v = false;

}  // namespace Std
}  // namespace AscendC
