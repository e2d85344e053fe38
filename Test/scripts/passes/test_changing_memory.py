"""Some memory changes though the shader stores nothing to it, so each read of it must happen.
One thread on lavapipe would see no change, so these tests read the order of the instructions."""

import re
import unittest

from harness.compiler import hlsl, needs_current_tools


def compute(declarations, body):
    source = f"""
        RWStructuredBuffer<uint> results;
        {declarations}
        [numthreads(1, 1, 1)] void main() {{ {body} }}"""
    return hlsl(source, "cs").text()


class ChangingMemory(unittest.TestCase):
    def test_each_read_of_a_volatile_buffer_is_a_load(self):
        def loads(attribute):
            body = "results[0] = 3 * dial[1] + dial[1];"
            return compute(f"{attribute} RWStructuredBuffer<uint> dial;", body).count("OpLoad ")

        self.assertEqual(loads("[[vk::ext_decorate(/* Volatile */ 21)]]"), 2)
        self.assertEqual(loads(""), 1)

    def test_a_loop_that_waits_on_an_address_stays(self):
        declarations = """
            struct Gate { uint is_open; };
            cbuffer Addresses { vk::BufferPointer<Gate> gate; uint64_t address; };"""
        for read in "gate.Get().is_open", "vk::RawBufferLoad<uint>(address)":
            with self.subTest(read):
                text = compute(declarations, f"while (!{read}) {{}} results[0] = 7;")
                self.assertRegex(text, r"(?s)OpLoopMerge.*OpLoad [^\n]*Aligned.*OpStore")

    @needs_current_tools
    def test_a_reported_hit_shortens_the_ray(self):
        source = """
            RWStructuredBuffer<float> shortened_by;
            [[vk::ext_builtin_input(/* RayTmaxKHR */ 5326)]] static const float ray_end;
            struct Spot { float2 uv; };
            [shader("intersection")] void sphere() {
                float before = END;
                ReportHit(before / 2, 0, (Spot)0);
                shortened_by[0] = before - END;
            }"""
        for end in "RayTCurrent()", "ray_end":
            with self.subTest(end):
                text = hlsl(source, "lib", f"-DEND={end}", "-fspv-target-env=vulkan1.2").text()
                variable = re.search(r"OpDecorate (%\w+) BuiltIn RayTmax", text)[1]
                steps = re.findall(rf"OpLoad(?= %float {variable}\b)|OpReportIntersection", text)
                self.assertEqual(steps, ["OpLoad", "OpReportIntersection", "OpLoad"])
