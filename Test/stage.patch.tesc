// The patch constant function runs once, after a barrier, and sees every control point.
struct Point { float3 world : WORLD; };

void constants(OutputPatch<Point, 2> points, uint patch : SV_PrimitiveID,
               out float factors[2] : SV_TessFactor, out float3 middle : MIDDLE)
{
    factors[0] = 1;
    factors[1] = patch;
    middle = points[0].world + points[1].world;
}

[domain("isoline")] [partitioning("pow2")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("constants")]
Point main(InputPatch<Point, 4> points, uint index : SV_OutputControlPointID)
{
    return points[2 * index];
}
