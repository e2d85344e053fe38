namespace light { static const float ambient = 1; struct Probe { float value; static int get() { return value; } }; }
static float twice;
static int twice;
using namespace lihgt;
using namespace twice;
using light::ambeint;
void function() {}

float4 main(float4 colour : COLOR, float colour : OTHER) : SV_Target
{
    flaot4 a;
    Texure2D<float> b;
    twice c;
    BlendState blend;
    float local = light::ambeint + color.x + saturat(1) + vk::RawBuferLoad(0);
    local = float::x + nowhere::x + function + light + this.x + local(1);
    struct Inner { float get() { return local; } };
    light::Probe probe;
    return probe.Inner::get();
}
