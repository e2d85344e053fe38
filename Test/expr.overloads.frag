// The cheapest conversions win: spreading, then widening, narrowing, sign, class and truncation.
struct Base { int x; };
struct Middle : Base {};
struct Leaf : Middle {};

void width(half x) {}
void width(double x) {}
void kind(uint x) {}
void kind(float x) {}
void shape(float2 x) {}
void shape(int3 x) {}
void nearest(Base x) {}
void nearest(Middle x) {}
void defaults(int a, float b = 2, bool c = true) {}
void results(out float a, inout Base b) { a = b.x++; }
float3 abs(Leaf leaf) { return leaf.x; }

void main(nointerpolation int i : I, float3 v : V)
{
    Leaf leaf = (Leaf)0;
    width(v.x);
    kind(i);
    kind(1.5);
    shape(v);
    shape(v.x);
    nearest(leaf);
    defaults(v.x);
    results(i, leaf);
    abs(abs(leaf));
}
