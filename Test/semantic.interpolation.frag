// A struct's modifier reaches the members that have none, and integers are flat unasked.
struct Input { float a : A; sample float b : B; };

float4 main(noperspective centroid Input input, int c : C, nointerpolation float d : D) : SV_Target
{
    return float4(input.a, input.b, c, d);
}
