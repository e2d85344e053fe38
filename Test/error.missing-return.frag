float4 main(int i : INDEX) : SV_Target
{
    while (true) {
        if (i > 0) return 1;
        switch (i) { case 0: continue; }
        break;
    }
}
