// hlspv: dump --only ir -T cs_6_6 -HV 202x
// Packs, folds, constexpr, deduced results and const methods; only constants remain.
template <class... Ts> struct Tuple {};
template <class T, class... Ts> struct Tuple<T, Ts...> : Tuple<Ts...> { T head; };
template <class... Ts> auto sum(Ts... values) { return (0 + ... + values); }
template <int... Ns> int weigh() { int all[] = {Ns * Ns...}; return sum(Ns...) + all[sizeof...(Ns) - 1]; }

constexpr int gcd(int a, int b) { if (b == 0) return a; int r = a % b; return gcd(b, r); }
static_assert(gcd(84, 36) == 12);

template <class T> auto last(T v)
{
    if constexpr (sizeof(T) == 4) return v;
    else return v.y;
}

struct Size { int w, h; constexpr int area() const { return w * h; } };
constexpr Size tile = {3, 4};

struct Counter {
    int value;
    mutable int calls;
    auto get() const -> decltype(value + 0) { calls++; return value; }
};

RWStructuredBuffer<int4> results;
[numthreads(tile.area(), 1, 1)] void main()
{
    const Counter c = {5, 0};
    auto got = c.get();
    results[0] = int4(weigh<1, 2, 3>(), last(1) + last(int2(2, 3)), got + c.calls, sizeof(Tuple<int, int2>));
}
