// hlspv: -T ms_6_5 -fspv-target-env=vulkan1.2 -fvk-invert-y
// hlspv: -T as_6_5 -E amplify -fspv-target-env=vulkan1.2
// hlspv: -T ms_6_5
// hlspv: -T as_6_5 -E amplify
struct Work { float heights[2]; };
struct Vertex { float4 position : SV_Position; float2 clip : SV_ClipDistance; };
struct Primitive { bool marked : MARKED; };

groupshared Work shared_work;

[numthreads(2, 1, 1)]
void amplify(uint thread : SV_GroupIndex)
{
    shared_work.heights[thread] = thread;
    DispatchMesh(3, 2, 1, shared_work);
}

[numthreads(2, 1, 1)] [outputtopology("line")]
void main(uint thread : SV_GroupIndex, in payload Work work, out vertices Vertex ends[2],
          out indices uint2 lines[1], out primitives Primitive marks[1])
{
    SetMeshOutputCounts(2, 1);
    ends[thread].position.yw = work.heights[thread];
    ends[thread].clip[thread] = 1;
    lines[0] = uint2(0, 1);
    marks[0].marked = true;
}
