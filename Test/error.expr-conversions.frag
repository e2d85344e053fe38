struct Pair { float a, b; };
struct Same { float a, b; };
struct Bound { Texture2D image; float scale; };
enum Level { LOW };
enum class Mode { ON };
Texture2D image;

void nothing() {}

void main(float3 v : V)
{
    float2 truncated = v;
    float4 extended = v;
    Pair pair = 0;
    Same same = (Pair)0;
    Level level = 0;
    int mode = Mode::ON;
    (Bound)0;
    (float2x2)v;
    float4(v);
    float2(v, 1);
    Pair(1, 2);
    Bound swapped = {1, image};
    Pair flattened = {(Pair)0, nothing()};
    float2 ragged[] = {1, 2, 3};
    float empty[] = {};
    float variable[(int)v.x];
    float real[1.5];
    if (v) {}
}
