namespace engine { namespace maths { static const float tau = 6.25; } }
namespace m = engine::maths;

float main() : SV_Target { return m::tau; }
