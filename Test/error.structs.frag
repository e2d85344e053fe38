struct Ahead;
static Ahead early;
struct Twice { float a; int a; };
struct Twice { float b; };
struct Self { Self inner; };
struct Members { float unsized[]; string text; float given = 1; uniform float u; auto deduced; };
struct Bits { float real : 3; uint wide : 33; };
struct Empty {};
struct Bases : Empty, Members, float {};
struct { float lost; };
interface Shape { float area; };
static Shape shape;
typedef float Alias;
static struct Alias tagged;
static enum Alias counted;
enum Real : float { HALF = 0.5 };
struct Statics { static int count; static const int SIZE = 1; };
float Statics::count = 1;
int Statics::cuont = 1;
const int Statics::SIZE = 2;

float4 main() : SV_Target { return 0; }
