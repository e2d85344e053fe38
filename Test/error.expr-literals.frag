void main()
{
    1.5q;
    12uu;
    089;
    0b12;
    0x;
    1e;
    18446744073709551616;
    'ab';
    sizeof(1);
    sizeof(Texture2D);
}
