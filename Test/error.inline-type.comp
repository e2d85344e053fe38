typedef vk::SpirvOpaqueType</* OpLabel */ 248> Label;

[numthreads(1, 1, 1)]
void main()
{
    Label label;
}
