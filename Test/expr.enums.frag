// Flags of one enum combine into that enum; with anything else they are integers.
enum Flags { NONE = 0, LIT = 1, SHADOWED = 2 };
enum class Mode : uint { OFF, ON };

bool has(Flags flags, Flags wanted) { return (flags & wanted) != 0; }

float4 main(nointerpolation uint n : N) : SV_Target
{
    Flags flags = (Flags)n & ~LIT;
    flags |= SHADOWED;
    return float4(has(flags, LIT | SHADOWED), flags + 1, (Mode)n == Mode::ON, (uint)Mode::ON);
}
