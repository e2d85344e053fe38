"""The folder in which the clients of libdxcompiler run."""

NAME = "dir/ä🙂.hlsl"
SOURCE = """#include "a.h"
#ifndef __spirv__
static int is_dxil = BARE;
#endif
float4 shade(float2 uv : UV) : SV_Target { return GAIN * tinted(uv); } // é
"""
FILES = {
    NAME: SOURCE,
    "source.hlsl": SOURCE,
    "inc/a.h": '#include "../b.h"\nfloat4 tinted(float2 uv) { return tint * uv.xyxy; }\n',
    "b.h": "cbuffer Tint { float4 tint; };\n",
}
ARGUMENTS = [NAME, "-T", "ps_6_0", "-E", "shade", "-spirv", "-I", "inc", "-Zi", "-D", "GAIN=2"]


def fill(test):
    """The test is a CommandTest."""
    for name, text in FILES.items():
        test.write(name, text)
    test.succeed(*ARGUMENTS, "-Fo", "expected.spv")
