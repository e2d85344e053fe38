// hlspv: -T lib_6_5 -fspv-target-env=vulkan1.2
// hlspv: -T ms_6_5 -E old
struct Vertex { float4 position : SV_Position; };
struct Primitive { uint id : SV_PrimitiveID; };

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void shapes(out vertices Vertex one, out indices uint3 lines[2], out primitives Primitive more[3]) {}

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("point")]
void alone(in vertices Vertex first[1], out vertices Vertex second[1]) {}

[shader("miss")] void miss() {}
[shader("closesthit")] void hit(Vertex payload, Vertex attributes) {}

struct Coarse { uint rate : SV_ShadingRate; };

[numthreads(1, 1, 1)] [outputtopology("point")]
void old(out vertices Vertex v[1], out indices uint i[1], out primitives Coarse p[1]) {}
