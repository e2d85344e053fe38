// hlspv: dump --only spirv -T lib_6_8 -fspv-target-env=vulkan1.3
// A node of a work graph takes a record, and sends one on.
struct Work { uint2 grid : SV_DispatchGrid; float weight; };

[shader("node")] [NodeLaunch("broadcasting")] [NodeMaxDispatchGrid(8, 4, 1)] [numthreads(2, 1, 1)]
void split(DispatchNodeInputRecord<Work> input, [MaxRecords(2)] [NodeID("leaf", 1)] NodeOutput<Work> leaves)
{
    ThreadNodeOutputRecords<Work> leaf = leaves.GetThreadNodeOutputRecords(1);
    leaf.Get().weight = input.Get().weight;
    leaf.OutputComplete();
}
