// hlspv: -T hs_6_0
// hlspv: -T hs_6_0 -E bare
// hlspv: -T hs_6_0 -E lines
struct Point { float3 world : WORLD; };

void constants(InputPatch<Point, 4> before, OutputPatch<Point, 2> after) {}

[domain("isoline")] [partitioning("fractional")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point main(InputPatch<Point, 3> points, InputPatch<Point, 3> again) { return points[0]; }

[outputcontrolpoints(33)] [patchconstantfunc("constant")]
void bare(OutputPatch<Point, 3> points, inout PointStream<Point> stream) {}

[domain("quad")] [outputtopology("line")] [outputcontrolpoints(1)] [patchconstantfunc("none")]
void lines(InputPatch<Point, 40> points) {}
void none() {}
