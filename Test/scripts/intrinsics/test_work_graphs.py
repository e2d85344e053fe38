"""Work graphs. Lavapipe cannot run them, so the modules are validated and read."""

import json
import re
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.compiler import HLSPV, diagnostics, hlsl, run

VULKAN = "-fspv-target-env=vulkan1.3"
HEAD = """struct Size { uint2 grid : SV_DispatchGrid; };
    struct [NodeTrackRWInputSharing] Work { float weight; Size size; uint done; };
    RWStructuredBuffer<uint> counts;
"""
GRAPH = """
    void fill(GroupNodeOutputRecords<Work> records, uint i, Work work) { records[i] = work; }

    [shader("node")] [NodeMaxDispatchGrid(8, 4, 1)] [numthreads(2, 1, 1)] [NodeID("split", 3)]
    [NodeMaxRecursionDepth(5)]
    void split(RWDispatchNodeInputRecord<Work> input, uint thread : SV_GroupIndex,
               [MaxRecordsSharedWith(leaves)] [NodeID("split", 3)] NodeOutput<Work> again,
               [MaxRecords(6)] [NodeArraySize(9)] [AllowSparseNodes] NodeOutputArray<Work> leaves,
               [MaxRecords(2)] EmptyNodeOutput tick) {
        input.Get().done = 1;
        Barrier(input, GROUP_SYNC | DEVICE_SCOPE);
        if (!input.FinishedCrossGroupSharing()) return;
        GroupNodeOutputRecords<Work> records =
            again.GetGroupNodeOutputRecords(GetRemainingRecursionLevels() ? 2 : 0);
        fill(records, thread, input.Get());
        records.OutputComplete();
        ThreadNodeOutputRecords<Work> leaf;
        leaf = leaves[thread].GetThreadNodeOutputRecords(leaves[thread].IsValid());
        leaf.Get().weight = 1;
        leaf.OutputComplete();
        tick.GroupIncrementOutputCount(2);
    }

    [shader("node")] [NodeLaunch("coalescing")] [numthreads(4, 1, 1)]
    void count([MaxRecords(7)] EmptyNodeInput input) { counts[0] = input.Count(); }
"""


def node(attributes, parameters="", body=""):
    return f'{HEAD}[shader("node")] {attributes} void main({parameters}) {{ {body} }}'


class Modules(unittest.TestCase):
    def decorations(self, text, name):
        """Of the array of records that goes to the node of this name."""
        constant = re.search(rf'(%\w+) = OpConstantStringAMDX "{name}"', text)[1]
        array = re.search(rf"OpDecorateId (%\w+) PayloadNodeNameAMDX {constant}\n", text)[1]
        found = re.findall(rf"OpDecorate(?:Id)? {array} (\w+)AMDX ?(%uint_\d+)?", text)
        return {kind: value.removeprefix("%uint_") for kind, value in found}

    def test_modes_and_decorations(self):
        text = hlsl(HEAD + GRAPH, "lib_6_8", VULKAN).text()
        for mode in [
            "%split ShaderIndexAMDX %uint_3",
            "%split MaxNumWorkgroupsAMDX %uint_8 %uint_4 %uint_1",
            "%split MaxNodeRecursionAMDX %uint_5",
            "%count CoalescingAMDX",
            "%Work TrackFinishWritingAMDX",
            "%Size 0 PayloadDispatchIndirectAMDX",
            "NodeMaxPayloadsAMDX %uint_7",
        ]:
            self.assertIn(mode, text)
        common = {"NodeMaxPayloads": "6", "PayloadNodeName": ""}
        self.assertEqual(
            self.decorations(text, "split"),
            common
            | {"NodeSharesPayloadLimitsWith": "", "PayloadNodeBaseIndex": "3"}
            | {"PayloadNodeArraySize": "4"},
        )
        self.assertEqual(
            self.decorations(text, "leaves"),
            common | {"PayloadNodeArraySize": "9", "PayloadNodeSparseArray": ""},
        )
        # The scopes are the group's, the thread's and the group's.
        scopes = re.findall(r"OpAllocateNodePayloadsAMDX %\w+ %uint_(\d)", text)
        self.assertEqual(scopes, ["2", "4", "2"])
        self.assertEqual(text.count("OpEnqueueNodePayloadsAMDX"), 3)

    def test_a_node_that_shares_an_input_is_no_entry_of_the_api(self):
        launch = "[NodeDispatchGrid(1, 1, 1)] [numthreads(1, 1, 1)]"
        self.assertNotIn("IsApiEntry", hlsl(node(launch), "lib_6_8", VULKAN).text())
        sharing = node(f'{launch} [NodeShareInputOf("other")]')
        self.assertIn("IsApiEntryAMDX %false", hlsl(sharing, "lib_6_8", VULKAN).text())

    def report(self, *arguments):
        with TemporaryDirectory() as folder:
            Path(folder, "graph.hlsl").write_text(HEAD + GRAPH)
            flags = "graph.hlsl", "-T", "lib_6_8", VULKAN, "-Fo", "graph.spv"
            return run(HLSPV, *arguments, *flags, cwd=folder).stdout.decode()

    def test_reflection_has_the_graph(self):
        entries = json.loads(self.report("--reflect", "-"))["modules"][0]["entries"]
        split, count = (entry["node"] for entry in entries)
        self.assertEqual(split["id"], {"name": "split", "index": 3})
        self.assertEqual((split["maxGrid"], split["maxRecursionDepth"]), ([8, 4, 1], 5))
        again, leaves, tick = split["outputs"]
        self.assertEqual((again["target"], again["maxRecordsSharedWith"]), (split["id"], "leaves"))
        self.assertEqual(
            (leaves["maxRecords"], leaves["nodeCount"], leaves["sparse"]), (6, 9, True)
        )
        self.assertEqual([member["offset"] for member in leaves["layout"]["members"]], [0, 8, 16])
        self.assertNotIn("layout", tick)
        self.assertEqual((count["launch"], count["input"]["maxRecords"]), ("coalescing", 7))

    def test_explain_and_the_host_header_have_the_records(self):
        text = self.report("explain")
        self.assertIn("up to 8 by 4 by 1 groups for each record", text)
        self.assertIn("up to 6 records for node 'leaves' at index 0 and the 8 after it", text)
        self.assertRegex(text, r"bytes 16 to 19 +done: uint")
        self.assertRegex(self.report("--host-header", "-"), r"offsetof\(\w+, done\) == 16")

    def test_no_flag_spoils_them(self):
        for flag in ["-O0", "-Zi", "-fspv-debug=vulkan-with-source", "-fvk-use-dx-layout"]:
            with self.subTest(flag):
                hlsl(HEAD + GRAPH, "lib_6_8", VULKAN, flag)


class Errors(unittest.TestCase):
    def test_each_is_reported(self):
        thread = '[NodeLaunch("thread")]'
        for source, message in [
            (node('[NodeLaunch("Thread")]'), "[NodeLaunch] must be"),
            (node("[numthreads(1, 1, 1)]"), "needs [NodeDispatchGrid]"),
            (node("[numthreads(1, 1, 1)] [NodeDispatchGrid(4096, 4096, 1)]"), "at most 16777215"),
            (node("[numthreads(1, 1, 1)] [NodeMaxDispatchGrid(1, 1, 1)]"), "'SV_DispatchGrid'"),
            (node(f"{thread} [numthreads(2, 1, 1)]"), "must have only one thread"),
            (node(thread, "uint i : SV_GroupIndex"), "a thread node has no"),
            (node(thread, "EmptyNodeInput i"), "is for a coalescing node"),
            (node(thread, "[MaxRecordsSharedWith(o)] EmptyNodeOutput o"), "another output"),
            (node(thread, "[NodeArraySize(2)] EmptyNodeOutput o"), "only to arrays of outputs"),
            (node(thread, "EmptyNodeOutput o[2]"), "an array cannot hold"),
            (node(thread, "NodeOutput<int> o"), "a struct of numbers"),
            (node(thread, "ThreadNodeInputRecord<Size> i", "i.Get().grid = 1;"), "cannot modify"),
            (
                node(
                    thread, "RWThreadNodeInputRecord<Size> i", "InterlockedOr(i.Get().grid.x, 1);"
                ),
                "no atomics",
            ),
            (node(thread, "", "ThreadNodeOutputRecords<Size> r; r.OutputComplete();"), "which"),
        ]:
            with self.subTest(message):
                status, text = diagnostics(source, "lib_6_8", VULKAN)
                self.assertEqual(status, 1)
                self.assertIn(message, text)

    def test_an_old_target_is_named(self):
        self.assertIn("need SPIR-V 1.4", diagnostics(HEAD + GRAPH, "lib_6_8")[1])
