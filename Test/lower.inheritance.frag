// A base is a leading member, $super. A field may hide one of its base.
struct a { float4 aa; float4 bb; };
struct b : a { float4 cc; };
struct c : b { float4 bb; };

cbuffer Constants { c value; };

float4 main() : SV_Target
{
    return value.bb + value.aa * ((a)value).bb;
}
