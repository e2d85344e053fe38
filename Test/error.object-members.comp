Texture2D image;
TextureCube cube;
AppendStructuredBuffer<float> sink;
struct Base { int a; };
struct Other { int b; };
cbuffer Pointers { vk::BufferPointer<Base, 8> pointer; };

[numthreads(1, 1, 1)]
void main()
{
    cube[0];
    sink[0];
    image[image];
    image[uint2(0, 0)] = 1;
    image.sample[0][0];
    pointer.a;
    vk::static_pointer_cast<Other>(pointer);
    vk::reinterpret_pointer_cast<Other, 16>(pointer);
}
