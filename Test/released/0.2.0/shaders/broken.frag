// hlspv: -D TINT={0.5,1}
// hlspv: --must-fail
float4 main() : SV_Target { return TINT; }
