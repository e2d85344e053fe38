"""The folder in which the clients of libdxcompiler run."""

NAME = "dir/ä🙂.hlsl"
SOURCE = """#include "a.h"
#ifndef __spirv__
static int is_dxil = BARE;
#endif
float4 shade(float2 uv : UV) : SV_Target { return GAIN * tinted(uv); } // é
"""
# Two resources share a binding, which the command warns of and the library must not.
FILES = {
    NAME: SOURCE,
    "source.hlsl": SOURCE,
    "inc/a.h": '#include "../b.h"\n'
    "float4 tinted(float2 uv) { return tint * gains[0] * uv.xyxy; }\n",
    "b.h": "cbuffer Tint : register(b0) { float4 tint; };\nBuffer<float> gains : register(t0);\n",
}
ARGUMENTS = [
    NAME,
    "-T",
    "ps_6_0",
    "-E",
    "shade",
    "-spirv",
    "-I",
    "inc",
    "-fspv-debug=vulkan-with-source",
    "-D",
    "GAIN=2",
]


def fill(test):
    """The test is a CommandTest."""
    for name, text in FILES.items():
        test.write(name, text)
    test.succeed(*ARGUMENTS, "-Fo", "expected.spv")
