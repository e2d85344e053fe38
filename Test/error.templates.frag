template <typename T, int N = 2> struct Box { T items[N]; };
template <typename T> struct Ahead;
template <typename T> T length_of(T value) { return value.length; }
template <float2 V> struct Vectored {};
template <class A, class B> struct Pair {};
template <class A> struct Pair<A, int> {};
template <class B> struct Pair<int, B> {};
template <int N> static const int circular = circular<N>;

static Box<> none;
static Box<int, 1, 2> many;
static Box<1> value;
static Box<int, float> type;
static Box<int, -1> negative;
static Ahead<int> undefined;
static Vectored<1> vectored;
static Pair<int, int> ambiguous;
static Box<float> used;
template <> struct Box<float> {};
template <> struct Unknown<int> {};
template <> struct Bare {};
template <> int length_of(float value) { return 0; }
template <typename T> T length_of<T[2]>(T value[2]) { return 0; }
template <typename... T> struct Variadic {};

float4 main() : SV_Target
{
    template <class T> struct Local {};
    return length_of(1.0f);
}
