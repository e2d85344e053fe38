// What is known while checking: each array's length is computed from constants.
struct Bits { uint low : 3; int high : 4; double tail; };
struct Table { int head; int2 rows[2]; };

static const Table table = {1, {2, 3}, int2(4, 5)};
static const int2x3 grid = {1, 2, 3, 4, 5, 6};
static const Bits bits = {13, 15, 0};
static const int count = 2;

static float five[table.rows[1].y];
static float six[grid._m12];
static float four[((int2x2)grid)[1][0]];
static float also_five[bits.low];
static float one[-bits.high];
static float sixteen[sizeof(Bits)];
static float three[count > 1 && table.head ? 3 : 1 / 0];
static float seven[(table.head, (int)7.9)];
static float two[((Table)count).rows[0].x];

void main() {}
