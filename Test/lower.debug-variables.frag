// hlspv: -fspv-debug=vulkan-with-source
void brighten(inout float level, float amount)
{
    level += amount;
}

float main(float x : X) : SV_Target
{
    const float half_x = x / 2;
    float level = x;
    {
        brighten(level, half_x);
    }
    return level;
}
