"""The warnings about what needs invocations to agree: where each is given, and where it is not."""

import unittest

from harness.compiler import diagnostics

RESOURCES = """
    cbuffer C { uint n; };
    RWStructuredBuffer<uint> data;
    Texture2D picture, pictures[8];
    SamplerState s;
    groupshared uint agreed;"""


def compute(body):
    return f"""{RESOURCES}
        #define WAIT GroupMemoryBarrierWithGroupSync()
        [numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID, uint3 g : SV_GroupID) {{
            {body}
        }}"""


def pixel(body):
    return f"""{RESOURCES}
        float4 main(float2 uv : UV, nointerpolation float flat : F, uint i : I) : SV_Target {{
            float4 c = 0; {body} return c;
        }}"""


class Case(unittest.TestCase):
    def check(self, group, stage, warned, quiet):
        for body in warned + quiet:
            source = (compute if stage == "cs" else pixel)(body)
            status, said = diagnostics(source, stage, f"-W{group}", "-fspv-target-env=vulkan1.1")
            self.assertEqual((status, f"[-W{group}]" in said), (0, body in warned), body + said)


class Divergence(Case):
    def test_barriers(self):
        warned = [
            "if (id.x < n) WAIT;",
            "if (id.x > n) return; WAIT;",
            "for (uint i = 0; i < id.x; i++) WAIT;",
            "for (uint i = 0; i < n; i++) { WAIT; if (data[id.x] == i) break; }",
            "for (uint i = 0; i < n; i++) { if (data[id.x] == i) continue; WAIT; }",
            "uint i = 0; while (data[i] != id.x) i++; if (i) WAIT;",
            "uint a[2] = {0, 0}; a[n] = id.x; if (a[1]) WAIT;",
            "uint old; InterlockedAdd(agreed, 1, old); if (old) WAIT;",
            "if (WaveActiveAnyTrue(id.x == n)) WAIT;",
        ]
        quiet = [
            "if (n && g.x && id.y) WAIT;",
            "if (id.x) data[0] = 1; WAIT;",
            "WAIT; if (id.x) return; data[0] = 1;",
            "for (uint i = 0; i < id.x; i++) data[i]++; WAIT;",
            "for (uint i = 0; i < n; i++) { WAIT; if (id.x) continue; data[i]++; }",
            "if (id.x == 0) agreed = data[0]; WAIT; if (agreed) WAIT;",
        ]
        self.check("divergent-barrier", "cs", warned, quiet)

    def test_derivatives(self):
        warned = [
            "if (uv.x > 0) c = picture.Sample(s, uv);",
            "if (uv.x > 0) return 1; c = ddx(uv.y);",
            "while (c.x < 1) c += picture.Sample(s, uv + c.xy);",
        ]
        quiet = [
            "if (n && flat > 0 && i) c = picture.Sample(s, uv);",
            "if (uv.x > 0) c = picture.SampleLevel(s, uv, 0);",
            "if (WaveActiveAnyTrue(uv.x > 0)) c = picture.Sample(s, uv);",
            "if (uv.x > 0) picture.Sample(s, uv);",
        ]
        self.check("divergent-derivative", "ps", warned, quiet)

    def test_indices(self):
        indices = {
            "i": True,
            "data[i]": True,
            "uv.x > 0 ? n : 1": True,
            "n": False,
            "data[n]": False,
            "NonUniformResourceIndex(i) + 1": False,
            "WaveReadLaneFirst(i)": False,
        }
        bodies = {f"c = pictures[{index}].Sample(s, uv);": index for index in indices}
        warned = [body for body, index in bodies.items() if indices[index]]
        self.check("non-uniform-index", "ps", warned, [b for b in bodies if b not in warned])

    def test_they_are_asked_for_and_never_promoted_by_wx_alone(self):
        source = compute("if (id.x) WAIT;")
        self.assertEqual(diagnostics(source, "cs"), (0, ""))
        status, said = diagnostics(source, "cs", "-Wall", "-Wno-unused", "-WX")
        self.assertEqual(status, 0)
        self.assertRegex(said, r"(?s)warning: every thread.*note: they may go different ways")


if __name__ == "__main__":
    unittest.main()
