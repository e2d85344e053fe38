// An overloaded operator is a call.
struct Number {
    float value;
    Number operator+(Number other) { Number sum = {value + other.value}; return sum; }
    Number operator-() { Number negated = {-value}; return negated; }
    bool operator<(float other) { return value < other; }
    float operator[](uint index) { return value * index; }
    float operator()(float a, float b) { return value * a + b; }
    static float zero() { return 0; }
};
struct Holder { Number number; };

float4 main(float x : X) : SV_Target
{
    Holder h = {x};
    Number n = -h.number + h.number;
    return float4(n < 1, n[2], h.number(1, 2), h.number.zero());
}
