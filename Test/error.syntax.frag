// Each mistake is reported once, and what follows it is still read.
struct Missing { float x; }
static float after_struct = 1;

float parenthesis(float x { return x; }
float 3d;
static constexpr int limit = 4;
float keyword(float case) { return 0; }
void reference(float &x) {}
static const float list[2] = {1, 2 3};
}

float4 main() : SV_Target
{
    float a = 1
    float b = (a + ;
    for (int i = 0 i < 2; i++) { a += 1; }
    if (a) { b = ]; } else { b = undeclared; }
    float c(1);
    float d{1};
    case 1: a = 2;
    switch (1) { case 0: if (a) { case 1: break; } default: }
    cbuffer Inner { float e; }
    return a.;
