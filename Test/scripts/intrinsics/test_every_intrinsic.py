"""Calls each row of intrinsics.def, on each kind of type and object that it takes, with and without
its optional arguments. Every module must pass the IR's verifier and spirv-val."""

import re
import unittest
from dataclasses import dataclass

from harness.command import CommandTest
from harness.compiler import ROOT, hlsl, needs_current_tools, validate

FLAGS = ["-O0", "-enable-16bit-types", "-fspv-target-env=vulkan1.3"]
PROFILE = "lib_6_10"

REALS = ["float", "half2", "float2x3"]
INTEGERS = ["int", "uint3", "int16_t2", "uint64_t", "int2x2"]
# For each class of intrinsic.h, what T is tried as.
TYPES = {
    "NONE": [None],
    "ANY": [*REALS, *INTEGERS, "double2", "bool3"],
    "BOOL": ["bool", "bool3", "bool2x2"],
    "COMPARED": [*REALS, *INTEGERS, "double2", "bool3", "Data"],
    "NUMERIC": [*REALS, *INTEGERS, "double2"],
    "INTEGER": INTEGERS,
    "REAL": [*REALS, "double2"],
    "FLOAT": REALS,
    "ALGEBRAIC": REALS,
    "DOUBLE": ["double", "double2"],
    "BITS_16": ["half", "int16_t2", "uint16_t2x2"],
    "BITS_32": ["float", "int2", "uint2x2"],
    "NUMERIC_VECTOR": ["float", "half2", "int3", "uint4"],
    "FLOAT_VECTOR": ["float", "half2", "float4"],
    "FLOAT_3": ["float3", "half3"],
    "NUMERIC_4": ["float4", "int4"],
    "INTEGER_4": ["int4", "int16_t4"],
    "UINT_PAIRS": ["uint2", "uint4"],
    "MATRIX": ["float2x3", "int3x2", "bool1x2"],
    "SQUARE": ["float1x1", "float2x2", "half4x4"],
    "WORD": ["int", "uint"],
    "LONG_WORD": ["int64_t", "uint64_t"],
    "ATOMIC_FLOAT": ["float"],
    "ATOMIC": ["int", "uint", "uint64_t"],
    "ATOMIC_OR_FLOAT": ["int", "uint64_t", "float"],
    "TYPE": ["Data"],
    "STORED": ["uint", "half3", "double2x2", "Data"],
    "POINTER": ["Data"],
}

FLAT = ["Texture2D", "Texture2DArray<half2>", "vk::SampledTexture2D<float4>"]
CUBES = ["TextureCube", "TextureCubeArray<float>"]
MIPPED = ["Texture1D<float>", "Texture1DArray<float3>", "Texture3D", *FLAT]
MULTISAMPLED = ["Texture2DMS<float4>", "Texture2DMSArray<int2>"]
WRITABLE = ["RWTexture1D<float>", "RWTexture2DArray<uint2>", "RWTexture3D<int4>", "RWBuffer<uint>"]
BYTES = ["RWByteAddressBuffer"]
# For each of intrinsic.h's Receivers, the objects that it is tried on.
OBJECTS = {
    "NOTHING": [None],
    "SAMPLED": MIPPED + CUBES,
    "COMPARED": ["Texture1D<float>", *FLAT, *CUBES],
    "GATHERED": FLAT + CUBES,
    "GATHERED_2D": FLAT,
    "TEXELS": [*MIPPED, *MULTISAMPLED, *WRITABLE, "Buffer<int3>"],
    "MIPPED": MIPPED,
    "MULTISAMPLED": MULTISAMPLED,
    "MEASURED": [*MIPPED, *CUBES, *MULTISAMPLED, *WRITABLE, "Buffer<int3>"],
    "SUBPASS": ["SubpassInput<float4>", "SubpassInputMS<int2>"],
    "CONSTANTS": ["ConstantBuffer<Data>", "TextureBuffer<Data>"],
    "STRUCTURED": ["StructuredBuffer<Data>", "AppendStructuredBuffer<Data>"],
    "ELEMENTS": ["StructuredBuffer<Data>", "RWStructuredBuffer<Data>"],
    "COUNTED": ["RWStructuredBuffer<Data>"],
    "APPENDED": ["AppendStructuredBuffer<Data>"],
    "CONSUMED": ["ConsumeStructuredBuffer<Data>"],
    "BYTES": ["ByteAddressBuffer", *BYTES],
    "WRITABLE_BYTES": BYTES,
    "POINTER": ["pointer"],
    "STREAM": ["stream"],
    "QUERY": ["query"],
    "HIT": ["hit"],
    **dict.fromkeys(["RECORD", "SHARED_RECORD"], ("record",)),
    **dict.fromkeys(["RECORDS", "COALESCED"], ("records",)),
    **dict.fromkeys(["NODE", "NODE_WITH_DATA"], ("node",)),
    "OUTPUT_RECORDS": ["made"],
    "EMPTY_NODE": ["empty"],
    "NODES": ["nodes"],
    "LEGACY_1D": ["sampler1D"],
    "LEGACY_2D": ["sampler2D"],
    "LEGACY_3D": ["sampler3D"],
    "LEGACY_CUBE": ["samplerCUBE"],
}

# A numeric input is `u`, converted. These are the other roles.
ARGUMENTS = {
    "SAMPLER": "plain",
    "COMPARER": "comparing",
    "ANY_SAMPLER": "plain",
    "SCENE": "scene",
    "RAY": "(RayDesc)u",
    "RESOURCE": "words",
    "POINTER": "pointer",
    "HIT": "hit",
    "QUERY": "query",
    "STRING": '"%u"',
    "TOLERANCE": "u",
    "REST": "u",
    "ELEMENT": "(Data)u",
    "ALIGNMENT": "8",
    "CONSTANT": "1",
    **dict.fromkeys(["OFFSET", "OFFSET_2", "OFFSET_3", "OFFSET_4"], "1"),
}

# The rows that are not written as a plain call of their signature. `@` is the object.
SPELLINGS = {
    "TEXEL": "(@[u]) + 1",
    "MIP_TEXEL": "(@.mips[u][u]) + 1",
    "SAMPLE_TEXEL": "(@.sample[u][u]) + 1",
    "CONTENTS": "@.v + 1",
    "ELEMENT": "@[u].v + 1",
    "NODE_AT": "@[u].IsValid()",
    "GATHER_RAW": "integers.GatherRaw(plain, u)",
    "HEAP_RESOURCE": "{ Buffer<uint> b = ResourceDescriptorHeap[u]; words.Store(0, b[0]); }",
    "HEAP_SAMPLER": "{ SamplerState s = SamplerDescriptorHeap[u]; picture.SampleLevel(s, u, 0); }",
    "EXECUTION_MODE": "vk::ext_execution_mode(4459, 32)",
    "EXECUTION_MODE_ID": "vk::ext_execution_mode_id(38, 2u, 2u, 1u)",
    "ATTRIBUTE_AT_VERTEX": "GetAttributeAtVertex(flat, 1)",
    "RESOURCE_BARRIER": "Barrier(words, DEVICE_SCOPE)",
    "BARRIER": "Barrier(UAV_MEMORY, DEVICE_SCOPE)",
    "DISPATCH_MESH": "DispatchMesh(u, u, u, shared_Data)",
}

THREADS = "[numthreads(2, 2, 1)]"
ENTRIES = {
    "pixel": "void main(float2 input : A, nointerpolation float flat : B)",
    "compute": f"{THREADS} void main()",
    "amplification": f"{THREADS} void main()",
    "mesh": f"""[outputtopology("line")] {THREADS}
        void main(out vertices Data v[2], out indices uint2 i[1])""",
    "geometry": "[maxvertexcount(1)] void main(point Data p[1], inout PointStream<Data> stream)",
    "hull": """[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
        [outputcontrolpoints(1)] [patchconstantfunc("factors")] void main(InputPatch<Data, 1> p)""",
    "closesthit": "void main(inout Data payload, BuiltInTriangleIntersectionAttributes a)",
    "anyhit": "void main(inout Data payload, BuiltInTriangleIntersectionAttributes a)",
    "intersection": "void main()",
    "raygeneration": "void main()",
    "node": f"""[NodeLaunch("broadcasting")] [NodeDispatchGrid(1, 1, 1)] [NodeMaxRecursionDepth(2)]
        {THREADS} void main(RWDispatchNodeInputRecord<Job> record, [MaxRecords(2)] NodeOutput<Job> node,
            [MaxRecords(2)] EmptyNodeOutput empty,
            [MaxRecords(2)] [NodeArraySize(2)] NodeOutputArray<Job> nodes)""",
    "node coalescing": f"""[NodeLaunch("coalescing")] {THREADS}
        void main([MaxRecords(2)] GroupNodeInputRecords<Data> records)""",
}
# For each Availability, a stage that has it.
STAGES = {
    **dict.fromkeys(["ALL", "PIXEL", "QUADS", "SAMPLING", "WAVES"], "pixel"),
    **dict.fromkeys(["GROUPS", "GROUP_WAVES"], "compute"),
    **dict.fromkeys(["RAY_PIPELINE", "TRACING", "CALLING", "RAY", "OBJECT", "HIT"], "closesthit"),
    "ANY_HIT": "anyhit",
    "RAY_GENERATION": "raygeneration",
    "NODE": "node",
    "INTERSECTION": "intersection",
    "HULL": "hull",
    "MESH": "mesh",
    "AMPLIFICATION": "amplification",
}

PRELUDE = """
    struct Data { float4 v : SV_Position; };
    cbuffer Inputs { uint u; };
    RWByteAddressBuffer words;
    Texture2D picture;
    Texture2D<uint> integers;
    struct [NodeTrackRWInputSharing] Job { uint n; };
    SamplerState plain;
    SamplerComparisonState comparing;
    RaytracingAccelerationStructure scene;
    groupshared Data shared_Data;
    void factors(out float edges[2] : SV_TessFactor) { edges[0] = edges[1] = 1; }"""
LOCALS = {
    "query": "RayQuery<RAY_FLAG_NONE> query;",
    "pointer": "vk::BufferPointer<Data> pointer = vk::BufferPointer<Data>((uint64_t)u);",
    "hit": "dx::HitObject hit;",
    "made": "ThreadNodeOutputRecords<Job> made = node.GetThreadNodeOutputRecords(1);",
    **dict.fromkeys(["stream", "record", "records", "node", "nodes", "empty"], ""),
}


def table(name):
    return (ROOT / "src/front/ast" / name).read_text()


@dataclass
class Row:
    id: str
    name: str
    receivers: str
    type_class: str
    parameters: list
    stages: str
    lowering: str


ROWS = [
    Row(*fields[:4], fields[4].split(", ")[1:], *fields[5:])
    for fields in re.findall(
        r'(?m)^INTRINSIC\((\w+), "(.*?)", (\w+), (\w+), SIG\((.*?)\), (\w+), '
        r"(?:ANY|\w+\(\d+\)), (.*)\)",
        table("intrinsics.def"),
    )
]
ROLES = {
    role: rest
    for role, *rest in re.findall(r"(?m)^ROLE\((\w+), (\w+), (\w+), (\w+)\)", table("roles.def"))
}


def identifier(text):
    return re.sub(r"\W", "_", text)


def applies(role, object_type):
    """Whether a method of this object has the parameter."""
    is_flat = not re.search("Cube|Buffer|Subpass|RW", object_type)
    return {
        "SAMPLER": "Sampled" not in object_type,
        "COMPARER": "Sampled" not in object_type,
        "ANY_SAMPLER": "Sampled" not in object_type,
        "OFFSET": is_flat,
        "SAMPLE": "MS" in object_type,
        "SAMPLES": "MS" in object_type,
        "HEIGHT": not re.search("1D|Buffer", object_type),
        "DEPTH": "3D" in object_type,
        "LAYERS": "Array" in object_type,
        "STATUS": not re.search("Structured|Byte|Subpass", object_type),
    }.get(role, True)


class Source:
    """A shader that gathers the declarations that its calls need."""

    def __init__(self, stage):
        self.stage = stage
        self.globals, self.locals, self.calls = {}, {}, []

    def declare(self, where, prefix, declaration, type_name):
        name = identifier(f"{prefix}_{type_name}")
        where[name] = declaration.format(type=type_name, name=name)
        return name

    def object(self, type_name):
        if type_name in LOCALS:
            self.locals[type_name] = LOCALS[type_name]
            return type_name
        note = "[[vk::input_attachment_index(0)]]" if "Subpass" in type_name else ""
        return self.declare(self.globals, "the", note + " {type} {name};", type_name)

    def argument(self, row, parameter, t):
        role = re.search(r"(\w+)\)*$", parameter)[1]
        _, shape, passing = ROLES[role]
        if role == "TARGET":
            return (
                self.declare(self.globals, "all", "RWStructuredBuffer<{type}> {name};", t) + "[u]"
            )
        if ARGUMENTS.get(role) in LOCALS:
            return self.object(ARGUMENTS[role])
        if "REFERENCE" in parameter:
            return "input"
        if "OUT" not in parameter and passing == "IN":
            return ARGUMENTS.get(role, f"({self.type_of(role, t)})u" if shape == "SHAPE_T" else "u")
        type_name = self.type_of(role, t)
        return self.declare(self.locals, "out", "{type} {name} = ({type})u;", type_name)

    @staticmethod
    def type_of(role, t):
        scalar, shape, _ = ROLES[role]
        if scalar == "OF_T":
            return t
        size = re.search(r"(\d(x\d)?)?$", t.replace("_t", "_t ").split()[-1])[0] if t else ""
        name = scalar.lower() + ("_t" if scalar[-1].isdigit() else "")
        return name + (size if shape == "SHAPE_T" else shape.replace("1", ""))

    def add(self, row, object_type, t, has_optional):
        receiver = self.object(object_type) if object_type else None
        if row.id in SPELLINGS:
            self.calls.append(SPELLINGS[row.id].replace("@", receiver or ""))
            return
        arguments = [
            f"({t})u"
            if parameter == "FACTOR" and "x3" not in t
            else self.argument(row, parameter, t)
            for parameter in row.parameters
            if (has_optional or "MAYBE" not in parameter)
            and (not object_type or applies(re.search(r"(\w+)\)*$", parameter)[1], object_type))
        ]
        name = row.name + (f"<{t}>" if row.type_class in ("STORED", "POINTER") else "")
        if row.receivers.startswith("LEGACY"):
            arguments.insert(0, receiver)
        elif receiver:
            name = f"{receiver}.{name}"
        self.calls.append(f"{name}({', '.join(arguments)})")

    def text(self):
        body = [*self.locals.values(), *(f"{call};" for call in self.calls)]
        entry = f'[shader("{self.stage.split()[0]}")] {ENTRIES[self.stage]}'
        return "\n".join([PRELUDE, *self.globals.values(), entry, "{", *body, "}"])


def is_refused(row):
    """The rows that exist only to say that SPIR-V has no such thing."""
    compares_another_channel = re.match("GatherCmp(Green|Blue|Alpha)", row.name)
    return re.search("unfinished|no_equivalent", row.lowering) or compares_another_channel


def sources():
    """Calls that end a shader, or of which there can be but one, get a shader each."""
    found = {}
    for row in ROWS:
        if is_refused(row) or row.receivers.startswith("LEGACY"):
            continue
        stage = "geometry" if row.receivers == "STREAM" else STAGES[row.stages]
        stage = "compute" if row.id.startswith("EXECUTION_MODE") else stage
        stage = "node coalescing" if "records" in OBJECTS[row.receivers] else stage
        is_alone = stage in ("anyhit", "compute") or "Attribute" in row.name
        source = found.setdefault(row.id if is_alone else (stage, row.receivers), Source(stage))
        for object_type in OBJECTS[row.receivers]:
            for t in TYPES[row.type_class]:
                for has_optional in {False, any("MAYBE" in text for text in row.parameters)}:
                    source.add(row, object_type, t, has_optional)
    return found


class EveryIntrinsic(CommandTest):
    def test_every_row_is_read(self):
        self.assertEqual(len(ROWS), table("intrinsics.def").count("\nINTRINSIC("))

    @needs_current_tools
    def test_each_call_gives_a_valid_module(self):
        for name, source in sources().items():
            with self.subTest(name):
                hlsl(source.text(), PROFILE, *FLAGS, "-w")

    def test_so_does_each_function_of_direct3d_9(self):
        source = Source("pixel")
        for row in ROWS:
            if row.receivers.startswith("LEGACY"):
                source.add(row, OBJECTS[row.receivers][0], None, False)
        declarations = "".join(source.globals.values())
        main = f"float4 main(float u : U) : SV_Target {{ return {' + '.join(source.calls)}; }}"
        self.write("legacy.frag", declarations + main)
        flags = ["-V", "-D", "-e", "main", "--hlsl-dx9-compatible", "--auto-map-bindings"]
        self.succeed("glslang", *flags, "legacy.frag", "-o", "legacy.spv")
        validate(self.read("legacy.spv"))


if __name__ == "__main__":
    unittest.main()
