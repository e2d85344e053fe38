// Structs, bases and arrays of structs flatten, and an outer semantic overrides the inner ones.
struct Base { float4 position : SV_Position; float2 uv : TEXCOORD; };
struct Light { float3 direction : IGNORED; float power; };
struct Output : Base { Light lights[2] : LIGHT3; bool lit : LIT; };

Output main(float4 position : SV_Position, float2x3 basis : BASIS, uint instance : SV_InstanceID,
            out uint passed : SV_InstanceID)
{
    Output output = {position, position.xy, basis[0], 1, basis[1], 2, instance > 0};
    passed = instance;
    return output;
}
