"""Carries a random cargo through variables, buffers, calls and stages, and sees what arrives."""

import struct
from random import Random

from harness.compiler import dxc, hlsl, link, reflection
from harness.gpu import Buffer, Image, Scene, Uniforms, dispatch, draw, draw_mesh, trace

from . import reflected
from .cargo import LONG, RANGES, Cargo, Types
from .hops import BUFFER_HOPS, GROUP_HOPS, PRIVATE_HOPS
from .layout import RULES

PRELUDE = """\
[[vk::binding(0)]] cbuffer Hidden { int ZERO; int NOUGHT; uint64_t address; }
[[vk::binding(1)]] RWStructuredBuffer<int64_t> seen;
template <typename X> void put(out X to, X value) { to = value; }
template <typename X> void add(inout X to, X value) { to += value; }
template <typename X> struct Box {
    bool before;
    X x;
    X get() { return x; }
    void set(X v) { x = v; }
};"""
MEMORY_BYTES = 1 << 18

# A declaration, the cargo's place in the shader and in reflection, and what is bound.
HOST_BUFFERS = [
    ("ConstantBuffer<T> given;", "given", (), Uniforms),
    ("cbuffer given { half before; T inside; half after; }", "inside", ("inside",), Uniforms),
    ("tbuffer given { float before; T inside[2]; }", "inside[1]", ("inside", 1), Buffer),
    ("StructuredBuffer<T> given;", "given[1]", (1,), Buffer),
]

# Where its three vertices lie, they cover the one pixel.
CORNER = "float4(i % 2 * 4 - 1.0, i / 2 * 4 - 1.0, 0, 1)"
MESH = '[numthreads(3, 1, 1)] [outputtopology("triangle")]'
FACTORS = "float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor;"
HULL = """\
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]"""
MOST_VARYINGS = 12  # leaves, each of which may need a location


class Journey:
    """A kind of it has `write`, which adds its shaders to `lines`, and `run`."""

    profile = "cs_6_6"
    targets = ("vulkan1.3",)

    def __init__(self, seed):
        self.random = Random(seed)
        self.flags = [f"-fspv-target-env={self.random.choice(self.targets)}"]
        self.scalars = list(RANGES)
        if self.random.random() < 0.7:
            self.flags.append("-enable-16bit-types")
        else:
            self.scalars = [scalar for scalar in RANGES if "16_t" not in scalar]
        self.flags += self.random.choice([[], [], ["-O0"], ["-fspv-debug=vulkan"]])
        self.flags += self.random.choice([[], [], ["-Zpr"], ["-fspv-use-vulkan-memory-model"]])
        self.flags += self.random.choice(list(RULES)).split()
        self.types, self.cargo = self.choose_cargo()
        self.lines = [PRELUDE, *self.types.declarations, f"typedef {self.cargo.type} T;"]
        self.buffers = self.hop_count = 0
        self.write()
        self.source = "\n".join(self.lines) + "\n"

    def choose_cargo(self):
        types = Types(self.random, self.scalars, lengths=(1, 2, 2, 3, LONG))
        return types, Cargo(self.random, *types.struct(2))

    def hop(self, hops, place):
        self.hop_count += 1
        words = {
            "@": f"hop{self.hop_count}",
            "FROM": place,
            "INLINING": self.random.choice(["", "[noinline]"]),
            "BOUND": f"[[vk::binding({3 + self.buffers})]]",
            # A number of minimum precision is stored in twice its `sizeof`.
            "BYTES": "sizeof(T)" if "int16_t" in self.scalars else "2 * sizeof(T)",
            "ADDRESS": f"address + {self.hop_count * MEMORY_BYTES // 16}",
        }
        hop = self.random.choice(hops)
        self.buffers += "BOUND" in hop[0]
        for word, meaning in words.items():
            hop = [text.replace(word, meaning) for text in hop]
        declaration, statements, target = hop
        self.lines += [declaration] if declaration else []
        return f"{statements} {self.cargo.spoil(place)} {self.cargo.change(target)}", target

    def travel(self, place, hops=PRIVATE_HOPS, most=2):
        """Statements that take the cargo from a writable place, and where they leave it."""
        code = f"\n    {self.cargo.change(place)}\n"
        for _ in range(self.random.randint(most // 3, most)):
            statements, place = self.hop(hops, place)
            code += f"    {statements}\n"
        return code + "    ", place

    def set_out(self, hops=PRIVATE_HOPS, most=2):
        filling = f"\n    T start = (T)0; {self.cargo.fill('start')}"
        code, place = self.travel("start", hops, most)
        return filling + code, place

    def mismatch(self, compile_):
        seen, memory = Buffer(8 * len(self.cargo.values)), Buffer(2 * MEMORY_BYTES)
        bindings = {0: Uniforms(struct.pack("2Q", 0, memory.address)), 1: seen}
        bindings |= {3 + n: Buffer(MEMORY_BYTES) for n in range(self.buffers)}
        self.run(compile_, bindings)
        return self.cargo.mismatch(seen.unpack("q"))


class ThroughMemory(Journey):
    targets = ("vulkan1.1", "vulkan1.3")

    def choose_cargo(self):
        types = Types(self.random, self.scalars, lengths=(1, 2, 2, 3, LONG))
        kind = self.random.choice([types.struct, types.struct, types.any])
        return types, Cargo(self.random, *kind(2))

    def write(self):
        code, place = self.set_out(PRIVATE_HOPS + 2 * (BUFFER_HOPS + GROUP_HOPS), 6)
        self.lines.append(f"[numthreads(1, 1, 1)] void main() {{{code}{self.cargo.show(place)}\n}}")

    def run(self, compile_, bindings):
        dispatch(compile_(self.source, "cs", *self.flags), bindings)


class FromTheHost(Journey):
    targets = ThroughMemory.targets

    def write(self):
        declaration, place, self.steps, self.memory = self.random.choice(HOST_BUFFERS)
        self.cargo.fill(place)
        self.given = dict(self.cargo.values)
        code = ""
        if self.random.random() < 0.7:
            travel, end = self.travel("own", PRIVATE_HOPS + BUFFER_HOPS + GROUP_HOPS)
            code, place = f" T own = {place};{travel}", end
        self.lines += [
            f"[[vk::binding(2)]] {declaration}",
            f"[numthreads(1, 1, 1)] void main() {{{code}{self.cargo.show(place)}\n}}",
        ]

    def run(self, compile_, bindings):
        resources = reflection(self.source, "cs", *self.flags)["resources"]
        layout = next(each["layout"] for each in resources if each["name"] == "given")
        contents = bytearray(layout["size"] or 2 * layout["stride"])
        for leaf, value in self.given.items():
            reflected.put(contents, layout, self.steps + leaf.steps, value)
        dispatch(compile_(self.source, "cs", *self.flags), bindings | {2: self.memory(contents)})


class OnRays(Journey):
    profile = "lib_6_6"

    def write(self):
        code, place = self.set_out(PRIVATE_HOPS + BUFFER_HOPS)
        ray = "RayDesc ray = { float3(0.1, 0.1, 0), 0, float3(0, 0, 1), 9 };"
        self.entries = {"raygeneration": "start"}
        stage = self.random.choice(["callable", "miss", "anyhit", "closesthit"])
        self.entries[stage] = "visit"
        hit = ", BuiltInTriangleIntersectionAttributes hit" if "hit" in stage else ""
        visit, end = self.travel("payload", PRIVATE_HOPS + BUFFER_HOPS)
        self.lines.append(
            f'[shader("{stage}")] void visit(inout T payload{hit}) {{{visit}payload = {end};\n}}'
        )
        if stage == "anyhit":  # lavapipe crashes on a hit group that has nothing else
            self.entries["closesthit"] = "land"
            self.lines.append(f'[shader("closesthit")] void land(inout T payload{hit}) {{}}')
        mask = int(stage != "miss")
        call = f"{ray} TraceRay(scene, RAY_FLAG_FORCE_NON_OPAQUE, {mask}, 0, 0, 0, ray, {place});"
        call = f"CallShader(0, {place});" if stage == "callable" else call
        self.lines += [
            "[[vk::binding(2)]] RaytracingAccelerationStructure scene;",
            f'[shader("raygeneration")] void start() {{{code}{call} {self.cargo.show(place)}\n}}',
        ]

    def run(self, compile_, bindings):
        library = compile_(self.source, self.profile, *self.flags)
        shaders = [library.named(*entry) for entry in self.entries.items()]
        trace(shaders, bindings | {2: Scene(0, 0, 1, 1, 0, 1, 0, 1, 1)})


class ThroughStages(Journey):
    profile = "ps_6_6 -E ps"  # every entry is named after its stage

    def choose_cargo(self):
        # lavapipe passes no varying of 16 bits, and does not always get one of 64 right.
        scalars = ("bool", "float", "int", "uint")
        while True:
            types = Types(self.random, scalars, has_bit_fields=self.random.random() < 0.5)
            cargo = Cargo(self.random, *types.varyings(2))
            if len(cargo.values) <= MOST_VARYINGS:
                return types, cargo

    def add(self, stage, head, body):
        self.stages[stage] = stage
        self.lines.append(f"{head} {{{body}\n}}")

    def pass_on(self, source):
        code, place = self.travel("own")
        return f"\n    T own = {source};{code}{place}.position = {CORNER};", place

    def write_vertex(self):
        code, place = self.set_out()
        code += f"{place}.position = {CORNER};"
        if self.random.random() < 0.5:
            self.add("vs", "T vs(uint i : SV_VertexID)", f"{code} return {place};")
        else:
            code += f" o = {place}; {self.cargo.change('o')}"
            self.add("vs", "void vs(uint i : SV_VertexID, out T o)", code)

    def write_tessellation(self):
        """The cargo goes on as control points or, after those, as a patch constant."""
        hull, result = self.pass_on("patch[i]")
        member, constants, arrival = "", "", "patch[i]"
        if self.random.random() < 0.5:
            code, place = self.pass_on("patch[i]")
            member, arrival = "T cargo : PATCH;", "constants.cargo"
            constants = f"uint i = 1 + ZERO; {code} all.cargo = {place};"
        self.lines += [
            f"struct Constants {{ {FACTORS} {member} }};",
            "Constants factors(OutputPatch<T, 3> patch) {",
            f"    Constants all = (Constants)1; {constants} return all;\n}}",
        ]
        head = f"{HULL} T hs(InputPatch<T, 3> patch, uint i : SV_OutputControlPointID)"
        self.add("hs", head, f"{hull} return {result};")
        code, place = self.pass_on(arrival)
        inputs = "Constants constants, OutputPatch<T, 3> patch, float3 at : SV_DomainLocation"
        self.add(
            "ds",
            f'[domain("tri")] T ds({inputs})',
            f" uint i = at.y + 2 * at.z + 0.1;{code} return {place};",
        )

    def write_geometry(self):
        code, place = self.pass_on("corners[i]")
        head = "[maxvertexcount(3)] void gs(triangle T corners[3], inout TriangleStream<T> stream)"
        self.add("gs", head, f" for (uint i = 0; i < 3; i++) {{{code} stream.Append({place}); }}")

    def write_mesh(self):
        payload = ""
        code, place = self.set_out()
        if self.random.random() < 0.5:
            self.lines.append("groupshared T sent;")
            sending = f"sent = {place}; {self.cargo.change('sent')} DispatchMesh(1, 1, 1, sent);"
            self.add("as", "[numthreads(1, 1, 1)] void as()", code + sending)
            payload, (code, place) = "in payload T got, ", self.pass_on("got")
        outputs = "out vertices T corners[3], out indices uint3 triangles[1]"
        ending = f"corners[i] = {place}; corners[i].position = {CORNER};"
        if not self.types.bit_fields:  # to write one is to read the others of its word
            ending += self.cargo.change("corners[i]", may_read=False)
        self.add(
            "ms",
            f"{MESH} void ms(uint i : SV_GroupIndex, {payload}{outputs})",
            f" SetMeshOutputCounts(3, 1); triangles[0] = uint3(0, 1, 2);{code}{ending}",
        )

    def write(self):
        self.stages = {}
        self.is_linked = self.random.random() < 0.5
        self.flags += self.random.choice([[], ["-fvk-stage-io-order=alpha"]])
        if self.random.random() < 0.3:
            self.write_mesh()
        else:
            self.write_vertex()
            for write_stage in self.write_tessellation, self.write_geometry:
                if self.random.random() < 0.35:
                    write_stage()
        # An input that is never written is read where it lies, with no copy.
        code, place = self.travel("given") if self.random.random() < 0.5 else ("", "given")
        self.add(
            "ps", "float4 ps(T given) : SV_Target", f"{code}{self.cargo.show(place)} return 0;"
        )

    def run(self, compile_, bindings):
        if self.is_linked and compile_ is hlsl:
            shaders = link(self.source, self.stages, *self.flags)
        else:
            shaders = [
                compile_(self.source, stage, *self.flags, entry=stage) for stage in self.stages
            ]
        if "ms" in self.stages:
            draw_mesh(shaders, Image(1, 1), bindings=bindings)
        else:
            draw(shaders, Image(1, 1), bindings=bindings, patch=3 * ("hs" in self.stages))


KINDS = (ThroughMemory, ThroughStages, OnRays, FromTheHost)


def program_of(seed):
    return KINDS[seed % len(KINDS)](seed)


def failures(seed, asks_dxc=False):
    messages = []
    for name, compile_ in [("hlspv", hlsl), *[("DXC", dxc)] * asks_dxc]:
        try:
            mismatch = program_of(seed).mismatch(compile_)
        except AssertionError as error:
            mismatch = str(error).strip()
        if mismatch:
            messages.append(f"seed {seed}, {name}: {mismatch}")
    return messages
