// hlspv: -T ps_6_0 -HV 2016
enum Colour { RED };
template <typename T> T same(T value) { return value; }
struct S { uint bits : 3; S operator+(S other) { return other; } };

float4 main() : SV_Target { return 0; }
