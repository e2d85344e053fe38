float twice(float x) { return x; }
float twice(float y) { return y; }
int twice(float z);
void gap(int a = 1, int b) {}
void output(out int a = 1) {}
void unsized(int a[], auto b) {}
auto deduced() { return 1; }
struct S { void method(); S operator+(S a, S b); S operator=(S other); };
void S::other() {}

float4 main() : SV_Target
{
    return 0;
}
