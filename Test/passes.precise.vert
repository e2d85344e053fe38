// hlspv: dump --only ir -T vs_6_0
// What `exact` is computed from is precise. What is computed from it is not.
float4 main(float4 a : A, float4 b : B) : SV_Position
{
    float4 product = a * b;
    precise float4 exact = product + a;
    return exact * b - a;
}
