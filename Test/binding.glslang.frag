// hlspv: glslang -D -V -e main --amb --glslang-names
// The order of matrices comes from their buffer, and a resource is used if the text says so.
struct Root { float3x2 pose; };
struct Bone { float3x2 pose; };
row_major ConstantBuffer<Root> root;
StructuredBuffer<Bone> bones;
Texture2D never, detail;
RWStructuredBuffer<uint> tally : register(u0, space1);
[[vk::global_cbuffer_binding(0, 2)]] float gain;

float rough(bool is_near) { return is_near ? detail.Load(0).x : 1; }

float main(float2 uv : TEXCOORD) : SV_Target
{
    if (false)
        return never.Load(0).x;
    return root.pose[2].y + bones[tally.IncrementCounter()].pose[2].y + rough(false) * gain + uv.x;
}
