float missing(float x);
float odd(int n);
float even(int n) { return n == 0 ? 1 : odd(n - 1); }
float odd(int n) { return n == 0 ? 0 : even(n - 1); }

float main(nointerpolation int n : N) : SV_Target
{
    return missing(1) + even(n);
}
