// hlspv: -T hs_6_0
// hlspv: -T hs_6_0 -E bare
struct Point { float3 world : WORLD; };

void constants(InputPatch<Point, 4> before, OutputPatch<Point, 2> after) {}

[domain("tri")] [partitioning("fractional")] [outputtopology("line")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point main(InputPatch<Point, 3> points, InputPatch<Point, 3> again) { return points[0]; }

[outputcontrolpoints(33)] [patchconstantfunc("constant")]
void bare(OutputPatch<Point, 3> points, inout PointStream<Point> stream) {}
