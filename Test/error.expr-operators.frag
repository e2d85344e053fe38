struct Pair { float a, b; };
enum Level { LOW };
enum class Mode { ON };

void main(float3 v : V)
{
    Pair pair = (Pair)0;
    Level level = LOW;
    bool flag = true;
    pair + 1;
    -pair;
    v << 1;
    ~v;
    Mode::ON + 1;
    Mode::ON == 0;
    (float2x3)0 + (float3x2)0;
    v && flag;
    v ? 1 : 0;
    flag ? pair : 0;
    flag++;
    level += 1;
    v += pair;
}
