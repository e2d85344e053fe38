// Questions about types. Each struct answers with `value` or `type`.
#pragma once
#if __HLSL_VERSION >= 2021
namespace hlsl {
template <bool B> struct __answer { static const bool value = B; };

template <class A, class B> struct is_same : __answer<false> {};
template <class A> struct is_same<A, A> : __answer<true> {};

template <class T> struct is_signed : __answer<!(is_same<T, uint>::value || is_same<T, uint64_t>::value)> {};
template <class T> struct is_arithmetic
    : __answer<!is_signed<T>::value || is_same<T, int>::value || is_same<T, int64_t>::value ||
               is_same<T, half>::value || is_same<T, float>::value || is_same<T, double>::value> {};
#ifdef __HLSL_ENABLE_16_BIT
template <> struct is_signed<uint16_t> : __answer<false> {};
template <> struct is_arithmetic<int16_t> : __answer<true> {};
#endif

template <class T> struct strip_vector_type { using type = T; };
template <class T, int N> struct strip_vector_type<vector<T, N> > { using type = T; };
template <class T> struct is_vector : __answer<!is_same<T, typename strip_vector_type<T>::type>::value> {};
// True of a scalar too.
template <class T> struct is_arithmetic_vector : is_arithmetic<typename strip_vector_type<T>::type> {};
}
#endif
