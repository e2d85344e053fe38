template <int N> struct Endless { static const int value = Endless<N + 1>::value; };

float4 main() : SV_Target { return Endless<0>::value; }
