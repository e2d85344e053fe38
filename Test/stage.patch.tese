// Patch constants and control points share one alphabetical order.
struct Point { float3 world : WORLD; float clip : SV_ClipDistance; };
struct Patch { float inside : SV_InsideTessFactor; float3 middle : MIDDLE; };

[domain("tri")]
float4 main(OutputPatch<Point, 3> points, Patch patch, float2 at : SV_DomainLocation) : SV_Position
{
    return float4(points[1].world * at.y + patch.middle, patch.inside + points[2].clip);
}
