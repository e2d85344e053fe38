// `precise` reaches back through operands, and minimum-precision arithmetic is relaxed.
float4 main(float a : A, float b : B, min16float c : C) : SV_Target
{
    precise float exact = a * b + a;
    return float4(exact, a / b, c * c, 1);
}
