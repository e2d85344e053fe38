/* The shaders on which flags, stream output and location maps are tried. */
#pragma once

static const char pipeline[] =
    "struct V { float4 p : SV_Position; float3 color : COLOR; float2 uv[2] : TEXCOORD1;\n"
    "    float2x3 m : BASIS; nointerpolation int i : INDEX; nointerpolation double3 d : WIDE;\n"
    "    float2 clip : SV_ClipDistance; };\n"
    "struct P { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };\n"
    "cbuffer C : register(b1, space2) { float3x3 turn; half scale; float3 offsets[2]; };\n"
    "float4 tint; Texture2D maps[2] : register(t3); SamplerState filter; RWTexture2D<float> seen;\n"
    "AppendStructuredBuffer<float3> points : register(u2);\n"
    "V vertex(float4 p : POSITION, uint id : SV_VertexID) { return (V)(p.x * scale + id); }\n"
    "[domain(\"tri\")] V domain(P p, const OutputPatch<V, 3> v) { return v[1]; }\n"
    "[maxvertexcount(2)] void geometry(triangle V v[3], inout PointStream<V> a,\n"
    "    inout PointStream<V> b) { a.Append(v[0]); b.Append(v[1]); }\n"
    "float4 main(V v) : SV_Target { points.Append(mul(turn, v.color)); seen[v.p.xy] = v.p.w;\n"
    "    return maps[1].Sample(filter, v.uv[1]) * tint * v.m._12; }\n";
