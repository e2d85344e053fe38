// hlspv: -T vs_6_0 -fvk-stage-io-order=alpha
void main(out float c : TexCoord, out float b : normal1, out float a : NORMAL) { a = b = c = 1; }
