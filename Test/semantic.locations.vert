// Stated locations go first, and the rest take the lowest free run.
struct Pair { float a : PAIR0; float b : PAIR1; };

void main([[vk::location(1)]] float stated : STATED, double4 wide : WIDE, float narrow : NARROW,
          [[vk::location(6)]] Pair pair, out float sum : SUM)
{
    sum = stated + (float)wide.w + narrow + pair.a + pair.b;
}
