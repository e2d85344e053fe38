struct Pair { float a, b; float sum() { return a + b; } };

void sign_of(int x) {}
void sign_of(uint x) {}
void take(Pair pair) {}
void take(float a, float b) {}
template <typename T> void both(T a, T b) {}

void main(float3 v : V)
{
    sign_of(1);
    take(v);
    both(v, (Pair)0);
    Pair::sum();
    normalise(v);
}
