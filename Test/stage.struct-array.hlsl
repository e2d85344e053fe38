// hlspv: -T ms_6_5 -fspv-target-env=vulkan1.2
// hlspv: -T vs_6_0 -E vertex
// Each item of an array of structs is variables of its own, even when a variable picks the item.
struct Light { float2 power; };
struct Vertex { Light lights[2] : LIGHT; };
struct Flags { uint low : 4; uint high : 4; };

void dim(out Light light)
{
    light.power = 1;
    light.power.y *= 0.5;
}

[numthreads(2, 1, 1)] [outputtopology("point")]
void main(uint thread : SV_GroupIndex, out vertices Vertex points[1], out indices uint order[1])
{
    SetMeshOutputCounts(1, 1);
    points[0].lights[thread].power.x = 3;
    dim(points[0].lights[1]);
}

float vertex(Vertex input, inout Flags flags : FLAGS) : POWER
{
    return input.lights[flags.high].power[1];
}
