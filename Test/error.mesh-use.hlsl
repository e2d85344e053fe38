// hlspv: -T ms_6_5 -E reads -fspv-target-env=vulkan1.2
// hlspv: -T as_6_5 -E differs -fspv-target-env=vulkan1.2
struct Vertex { float4 position : SV_Position; };
struct Work { uint id; };

[numthreads(1, 1, 1)] [outputtopology("point")]
void reads(out vertices Vertex points[1], out indices uint order[1])
{
    points[0].position.y *= -1;
}

[numthreads(1, 1, 1)]
void differs(uint group : SV_GroupID)
{
    Vertex vertex = {1, 2, 3, 4};
    Work work = {group};
    if (group)
        DispatchMesh(1, 1, 1, vertex);
    else
        DispatchMesh(1, 1, 1, work);
}
