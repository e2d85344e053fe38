// hlspv: -T cs_6_6 -fvk-bind-register u5 1 2 3 -fvk-bind-resource-heap 4 0 -fvk-bind-counter-heap 5 0 -fspv-reflect
globallycoherent RWStructuredBuffer<uint> slots : register(u5, space1);

[numthreads(1, 1, 1)]
void main()
{
    globallycoherent RWStructuredBuffer<uint> queue = ResourceDescriptorHeap[2];
    slots[slots.IncrementCounter()] = queue[queue.DecrementCounter()];
}
