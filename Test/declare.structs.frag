// A base is a leading member named $super, and a method is a function with a `this`.
struct a { float4 aa; float4 bb; };
struct b : a { float4 cc; float4 sum() { return aa + bb + cc; } };
struct c : b { float4 bb; };

float4 main(c input : INPUT) : SV_Target
{
    return input.bb + input.aa + ((a)input).bb + input.sum();
}
