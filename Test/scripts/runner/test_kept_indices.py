"""Bad indices and addresses that compiling would otherwise hide from the runner."""

from harness.command import CommandTest


class KeptIndices(CommandTest):
    def command(self, body, before=""):
        self.write(
            "a.hlsl",
            f"RWByteAddressBuffer o; {before}\n"
            f"[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {{\n{body}\n}}\n",
        )
        return ["run", "-T", "cs_6_2", "-enable-16bit-types", "-w", "a.hlsl"]

    def finds(self, body, message, thread, before=""):
        with self.subTest(body):
            parts = "a.hlsl:3:", message, f"thread ({thread}, 0, 0)"
            self.refuse(1, self.command(body, before), *parts)

    def test_a_store_that_nothing_reads(self):
        message = "index 3 is out of the bounds"
        self.finds("float a[3]; a[i] = 1;", message, 3)
        self.finds("float3 v; v[i] = 1;", message, 3)
        self.finds("float3x3 m; for (uint k = 0; k <= i; k++) m[k] = 1;", message, 3)
        self.finds("a[i] = 1;", message, 3, "static float a[3];")
        self.finds("a[i] = 1;", message, 3, "groupshared float a[3];")
        self.finds("S s; s.a[i] = 1;", message, 3, "struct S { RWByteAddressBuffer b; int a[3]; };")
        self.succeed(*self.command("float a[4]; a[i] = 1;"))

    def test_an_address_that_is_misaligned(self):
        self.finds("o.Store(5 * i, 1);", "misaligned by 1", 1)
        self.finds("if (!i) o.Store(0, o.Load2(6).x);", "misaligned by 2", 0)
        self.finds("o.InterlockedAdd(3 * i, 1);", "misaligned by 3", 1)
        self.finds("o.Store<half>(3 * i, 1);", "misaligned by 1", 1)
        self.succeed(*self.command("o.Store<half>(2 * i, 1);"))
        self.succeed(*self.command("if (!i) o.Store<half3>(2, 1);"))
        self.succeed(*self.command("if (!i) o.Store3(4, 1);"))
        self.succeed(*self.command("o.Store(5 * i, 1);"), "--allow", "index")
