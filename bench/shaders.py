"""The shaders that are measured: those that a folder lists, and a large generated one."""

from dataclasses import dataclass
from pathlib import Path

STAGES = {"vs": "vert", "hs": "tesc", "ds": "tese", "gs": "geom", "ps": "frag", "cs": "comp"}


@dataclass(frozen=True)
class Shader:
    path: str
    profile: str = "cs_6_0"
    entry: str = "main"
    flags: tuple[str, ...] = ()
    is_small: bool = False

    @property
    def project(self) -> str:
        return self.path.partition("/")[0]

    def dxc_arguments(self) -> list[str]:
        entry = [] if self.entry == "-" else ["-E", self.entry]
        return ["-spirv", "-T", self.profile, *entry, *self.flags, self.path]

    def glslang_arguments(self) -> list[str]:
        """The nearest that glslang has. Binding shifts are left out, as they cost nothing."""
        arguments = ["-D", "-V", "-S", STAGES[self.profile[:2]], "-e", self.entry]
        for flag, value in zip(self.flags, [*self.flags[1:], ""], strict=False):
            if flag in ("-D", "-I"):
                arguments.append(flag + value)
            elif flag.startswith("-fspv-target-env="):
                arguments += ["--target-env", flag.split("=")[1]]
            elif flag == "-enable-16bit-types":
                arguments.append("--hlsl-enable-16bit-types")
        return [*arguments, self.path]


def read_shaders(listing: Path) -> list[Shader]:
    rows = [line.split() for line in listing.read_text().splitlines() if line and line[0] != "#"]
    return [
        Shader(path, profile, entry, tuple(flags), peers == "both")
        for profile, entry, peers, path, *flags in rows
    ]


RESOURCES = """RWStructuredBuffer<uint> data : register(u0);
cbuffer Frame : register(b1) { float4x4 transform; float4 lights[16]; int taps; }
Texture2D image : register(t2);
SamplerState bilinear : register(s3);
"""

# The function's number stands in place of @, and the next number in place of $.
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
        float2 uv = sum.xy + float2(i, $) * 0.125;
        sum += image.SampleLevel(bilinear, uv, 0) * weight;
    }
    weight += max(sum.w, 0.0) / $.0;
    return sum;
}

"""

MAIN = """[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    float4 colour = data[id];
    float weight = 1;
@    data[id] = asuint(colour.x + colour.y + colour.z + colour.w);
}
"""


def generate(path: Path, lines: int, one_in: int) -> Shader:
    """Lighting functions with branches, loops and samples. The entry calls one in so many."""
    count = lines // (SHADE.count("\n") + 1)
    functions = (SHADE.replace("@", str(i)).replace("$", str(i + 1)) for i in range(count))
    calls = (
        f"    colour = shade{i}(colour, colour.xyz, weight);\n" for i in range(count // one_in)
    )
    path.write_text(RESOURCES + "".join(functions) + MAIN.replace("@", "".join(calls)))
    return Shader(str(path))
