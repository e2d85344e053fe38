// The usual arithmetic conversions, of scalars and of shapes.
enum Level { LOW, HIGH };

void main(nointerpolation int i : I, nointerpolation uint u : U, float3 v : V)
{
    bool b = i > 0;
    min16int small = 1;
    min16float rough = 2;
    float2x2 square = 1;
    float3x3 large = 2;
    Level level = HIGH;

    i + u;
    small + u;
    small * 2;
    rough * i;
    rough + v.x;
    b + b;
    b ^ b;
    b < b;
    -b;
    !v;
    ~level;
    small << u;
    v * v.xy;
    square * large;
    square + v.xyzz;
    i *= 0.5;
    b |= true;
    v++;
}
