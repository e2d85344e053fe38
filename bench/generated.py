"""Generated compute shaders: a large realistic one, and one for each way that a shader can grow."""

from collections.abc import Callable

Files = dict[str, str]
MAIN = "main.hlsl"


def each(count: int, pattern: str, separator: str = "\n") -> str:
    """The pattern for every number below the count, with that number for @ and the next for `."""
    return separator.join(
        pattern.replace("@", str(i)).replace("`", str(i + 1)) for i in range(count)
    )


def shader(declarations: str, body: str) -> Files:
    """The body works on `uint x`, which is read from a buffer and written back."""
    return {
        MAIN: f"""RWStructuredBuffer<uint> data : register(u0);
{declarations}
[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{{
    uint x = data[id];
{body}
    data[id] = x;
}}
"""
    }


SHADE = """float4 shade@(float4 colour, float3 normal, inout float weight)
{
    float3 light = normalize(lights[@ % 16].xyz - normal * @.5);
    float diffuse = saturate(dot(light, normal));
    float4 sum = colour * diffuse + float4(light, @.25);
    if (diffuse > weight) {
        sum.xy = lerp(sum.xy, colour.zw, weight);
        weight *= 0.5;
    } else {
        sum = mul(transform, sum);
    }
    for (int i = 0; i < taps; i++) {
        float2 uv = sum.xy + float2(i, `) * 0.125;
        sum += image.SampleLevel(bilinear, uv, 0) * weight;
    }
    weight += max(sum.w, 0.0) / `.0;
    return sum;
}
"""


def functions_in(lines: int) -> int:
    """Leaves a line for a call of each."""
    return lines // (SHADE.count("\n") + 2)


def lighting(lines: int) -> str:
    """Lighting functions with branches, loops and samples."""
    resources = """cbuffer Frame : register(b1) { float4x4 transform; float4 lights[16]; int taps; }
Texture2D image : register(t2);
SamplerState bilinear : register(s3);
"""
    return resources + each(functions_in(lines), SHADE)


def large(lines: int, one_in: int) -> Files:
    """The entry calls one in so many of the functions."""
    body = f"""    float4 colour = x;
    float weight = 1;
{each(functions_in(lines) // one_in, "    colour = shade@(colour, colour.xyz, weight);")}
    x = asuint(colour.x + colour.y + colour.z + colour.w);"""
    return shader(lighting(lines), body)


def permuted(lines: int) -> Files:
    """A large header, with a macro of the permutation before it and another after it."""
    body = "    x += EARLY_VALUE + LATE;\n    float weight = 1;\n    x += shade0(x, 1, weight).x;"
    declarations = 'static const uint EARLY_VALUE = EARLY;\n#include "lighting.h"'
    return shader(declarations, body) | {"lighting.h": lighting(lines)}


def includes(n: int) -> Files:
    headers = {f"{i}.h": f"#pragma once\nstatic const uint k{i} = {i};\n" for i in range(n)}
    return headers | shader(each(n, '#include "@.h"'), each(n, "x = x * 3 + k@;"))


# A shape's smaller size, and its files for a size. The larger size is ten times the smaller.
SHAPES: dict[str, tuple[int, Callable[[int], Files]]] = {
    "functions": (
        1000,
        lambda n: shader(each(n, "uint f@(uint a) { return a * 3 + @; }"), each(n, "x = f@(x);")),
    ),
    "statements": (2000, lambda n: shader("", each(n, "x = x * 3 + @;"))),
    "locals": (
        1000,
        lambda n: shader("", each(n, "uint v@ = x + @;") + each(n, "x = x * 3 + v@;")),
    ),
    "branches and locals": (
        1000,
        lambda n: shader(
            "", each(n, "uint v@ = x; if (x > @) v@ = data[@];") + each(n, "x = x * 3 + v@;")
        ),
    ),
    "early returns": (
        1000,
        lambda n: shader(
            f"uint f(uint a) {{ {each(n, 'uint v@ = data[@]; if (v@ > a) return @;')} return a; }}",
            "x = f(x);",
        ),
    ),
    "loops": (500, lambda n: shader("", each(n, "for (uint i@ = 0; i@ < id; i@++) x += x / `;"))),
    "members": (
        1000,
        lambda n: shader(
            f"struct S {{ {each(n, 'uint m@;')} }};",
            "S s;" + each(n, "s.m@ = x + @;") + each(n, "x = x * 3 + s.m@;"),
        ),
    ),
    "resources": (
        1000,
        lambda n: shader(each(n, "Buffer<uint> b@;"), each(n, "x += b@[x];")),
    ),
    "cases": (
        1000,
        lambda n: shader("", f"switch (x) {{ {each(n, 'case @: x = id * `; break;')} }}"),
    ),
    "macros": (
        2000,
        lambda n: shader(each(n, "#define M@(a) (a * 3 + @)"), each(n, "x = M@(x);")),
    ),
    "includes": (300, includes),
    "overloads": (
        500,
        lambda n: shader(
            each(n, "struct T@ { uint m; }; uint f(T@ t) { return t.m * 3 + @; }"),
            each(n, "T@ t@ = { x }; x = f(t@);"),
        ),
    ),
    "call depth": (
        25,
        lambda n: shader(
            "uint f0(uint a) { return a; }\n"
            + each(n, "uint f`(uint a) { return f@(a * 3 + @); }"),
            f"x = f{n}(x);",
        ),
    ),
}
