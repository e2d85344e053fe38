// hlspv: dump --only ir -T cs_6_6
// Specialization, substitution failure and lookup choose among functions; only constants remain.
template <bool B, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;

template <class T> struct Count { static const int value = 1; };
template <class T, int N> struct Count<vector<T, N> > { static const int value = N; };
template <class T, int N> struct Count<T[N]> { static const int value = N * Count<T>::value; };
template <class T> static const int count = Count<T>::value;

template <class T> enable_if_t<count<T> == 1, int> kind(T) { return 10; }
template <class T> enable_if_t<count<T> != 1, __decltype(count<T> + 0)> kind(T v) { return 20; }

namespace shapes {
template <class T> struct Base { T side; T get() { return side; } };
template <class T> struct Square : Base<T> {
    template <class U> U area();
    Square operator+(Square other) { other.side += this.side; return other; }
};
template <class T> template <class U> U Square<T>::area() { return Base<T>::get() * this.side; }
template <template <class> class Shape, class T> T rim(Shape<T> s) { return 4 * s.side; }
}
using shapes::Square;

RWStructuredBuffer<int4> results;
[numthreads(1, 1, 1)] void main()
{
    Square<int> s = {3};
    results[0] = int4(count<float3[2]>, kind(1) + kind(s.side.xx), (s + s).area<int>(), rim(s));
}
