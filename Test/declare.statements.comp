RWStructuredBuffer<int> data;

void nothing() {}
void forward() { return nothing(); }

int sign_of(int x)
{
    switch (x) {
    case 0: return 0;
    default:
        do {
            if (x < 0) return -1;
            else return 1;
        } while (false);
    }
}

[numthreads(1, 1, 1)]
void main()
{
    _Static_assert(sizeof(int2) == 8, "two words");
    auto count = data[0];
    [loop] for (int i = 0, j = 1; i < count; i++) {
        [branch] if (int value = data[i]) data[j] = static_cast<int>(sign_of(value));
        else continue;
        decltype(count) next = j++;
        if (next > 8) break;
    }
    forward();
}
