// hlspv: -T lib_6_3 -fspv-target-env=universal1.5
export float4 fetch(Texture2D image)
{
    return image[uint2(0, 0)];
}
