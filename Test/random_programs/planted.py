"""Shows that the tests catch miscompiles. From Test/: python3 -m random_programs.planted [WORD]

Each bug is planted in a copy of the source, and must not make loops endless. With WORD, only those
whose description or script has it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.compiler import BUILD, ROOT, succeed

PROGRAMS = 200
# What the bug does, its file, the right text and the wrong one, and the test script that is to
# catch it, if the random programs are not.
BUGS = [
    (
        "fold takes `0 - x` for `0`, as it takes `x - 0` for `x`",
        "src/back/ir/fold/fold.c",
        "return is_zero(inst->args[1]) ? inst->args[0] : NULL;",
        "return is_zero(inst->args[1]) || is_zero(inst->args[0]) ? inst->args[0] : NULL;",
    ),
    (
        "fold drops a branch's `!` without swapping its sides",
        "src/back/ir/fold/region.c",
        "regions[0] = regions[1];\n        regions[1] = if_true;",
        "(void)if_true;",
    ),
    (
        "exits ends a jump at the first construct that it leaves",
        "src/back/passes/exits.c",
        "ir_bool(m, exit->target == targets->items[j])",
        "ir_bool(m, false)",
    ),
    (
        "a read of a storage image is taken to be pure",
        "src/back/ir/ops.def",
        "OP(ImageRead,                        OBSERVES",
        "OP(ImageRead,                        PURE",
        "side_effects",
    ),
    (
        "two buffers are taken not to alias",
        "src/back/ir/effects.c",
        "storage == SpvStorageClassPrivate ||",
        "storage == SpvStorageClassPrivate || storage == SpvStorageClassStorageBuffer ||",
        "side_effects",
    ),
    (
        "buffers of one name share a binding whatever their layouts",
        "src/mapping/interface/resource.c",
        "a->layout ? layout_is_same(a->layout, b->layout) :",
        "a->layout ? true :",
        "shared_bindings",
    ),
    (
        "an intrinsic's row names an instruction for other types",
        "src/front/ast/intrinsics.def",
        "GLSL(Cosh, Bad, Bad)",
        "GLSL(MatrixInverse, Bad, Bad)",
        "every_intrinsic",
    ),
    (
        "a copy is read from its buffer after a store to that",
        "src/back/passes/support/reads.c",
        "entry->epoch == reads->epoch",
        "entry->epoch <= reads->epoch",
        "copies",
    ),
    (
        "a bit field's excess bits spill into its neighbours",
        "src/back/lower/part.c",
        "    bits = with_constant(l, OPERATOR_BIT_AND, bits, mask);\n",
        "",
    ),
    (
        "firstbithigh finds the sign of a negative 64-bit number",
        "src/back/lower/intrinsic/bits.c",
        "if (is_signed) /* what is sought",
        "if (false) /* what is sought",
        "intrinsics",
    ),
    (
        "a wave's prefix counts the lane itself",
        "src/back/lower/intrinsic/wave.c",
        "has_rule(l->context, RULE_INCLUSIVE_PREFIXES)",
        "true",
        "intrinsics",
    ),
    (
        "a matrix of integers is transposed with its rows reversed",
        "src/back/lower/matrix.c",
        "elements[row] = element_of(l, matrix, row, column);",
        "elements[row] = element_of(l, matrix, type->rows - 1 - row, column);",
        "intrinsics",
    ),
    (
        "#if takes the sign of ?: from its second operand alone",
        "src/front/preprocess/condition.c",
        "first.is_unsigned || second.is_unsigned}",
        "first.is_unsigned}",
        "preprocessor",
    ),
    (
        "a name means its latest symbol, though a base has it too",
        "src/front/check/declaration/record.c",
        "    record->scope->name_bits = UINT64_MAX;\n",
        "",
        "lookup",
    ),
    (
        "resolve takes the first of two chosen handles, whatever the condition",
        "src/back/passes/resolve.c",
        "ir_select(b, select->args[0], if_true, if_false);",
        "if_true ? if_true : if_false;",
    ),
    (
        "resolve loses the index of a chosen handle",
        "src/back/passes/resolve.c",
        "ir_convert(b, handle->args[part], FORMAT_U32)",
        "ir_uint(b->module, 0)",
    ),
    (
        "a wave operation is taken for a computation, and merged with an earlier one",
        "src/back/ir/ops.def",
        "BitwiseOr,      OBSERVES | WAVE",
        "BitwiseOr,      ARITHMETIC | WAVE",
    ),
    (
        "an intrinsic's match is used again for literals of other values",
        "src/front/check/intrinsic/intrinsic.c",
        " && !match.depends_on_values",
        "",
        "literals",
    ),
    (
        "a constant of any width is shifted as one of 32 bits",
        "src/base/arithmetic/scalar.c",
        "right.bits & (format_width(format) - 1)",
        "right.bits & 31",
        "random_widths",
    ),
    (
        "fold takes a constant for zero by its low 32 bits",
        "src/back/ir/fold/fold.c",
        "constant && constant->bits == 0",
        "constant && (uint32_t)constant->bits == 0",
        "random_widths",
    ),
    (
        "reflection gives a matrix the other orientation",
        "src/report/reflect.c",
        '"rowMajor", layout->is_row_major',
        '"rowMajor", !layout->is_row_major',
        "random_journeys",
    ),
    (
        "a bit field of over 32 bits is stored without its highest",
        "src/back/lower/part.c",
        "uint64_t mask = UINT64_MAX",
        "uint32_t mask = UINT64_MAX",
        "random_journeys",
    ),
    (
        "a converted varying is always indexed by zero",
        "src/back/lower/stage/places.c",
        "place_index(l, &whole->stored, index)",
        "place_index(l, &whole->stored, ir_uint(l->module, 0))",
        "random_journeys",
    ),
    (
        "a header is replayed under another #pragma pack_matrix",
        "src/front/preprocess/passage.c",
        "!memcmp(&passage->modes_before, &p->modes, sizeof p->modes) &&",
        "",
        "shared_headers",
    ),
    (
        "a function hides those that its namespace imports",
        "src/front/check/lookup.c",
        "if (home->imports.count)",
        "if (false)",
        "lookup",
    ),
    (
        "the ray's length is not read again after ReportHit",
        "src/back/lower/stage/variables.c",
        "return l->stage == STAGE_INTERSECTION;",
        "return false;",
        "changing_memory",
    ),
    (
        "two loads of a volatile buffer become one",
        "src/back/passes/common_values.c",
        "ir_decoration_of(root, SpvDecorationVolatile)",
        "false",
        "changing_memory",
    ),
    (
        "a loop that waits on an address is removed",
        "src/back/ir/effects.c",
        "storage == SpvStorageClassPhysicalStorageBuffer",
        "false",
        "changing_memory",
    ),
    (
        "an inner brace ends the group of a macro's argument",
        "src/front/preprocess/expand.c",
        "braces--;",
        "braces = 0;",
        "glslang_moving",
    ),
    (
        "#if gives a remainder the sign of the quotient",
        "src/front/preprocess/condition.c",
        "is_negative(a) ? 0 - x % y",
        "is_negative(a) != is_negative(b) ? 0 - x % y",
        "preprocessor",
    ),
    (
        "a snapshot is resumed though a macro in a moved passage has another value",
        "src/front/resume/snapshot.c",
        " || kept->text != token->text",
        "",
        "shared_headers",
    ),
    (
        "a vector of doubles is aligned as one of floats is",
        "src/mapping/interface/layout.c",
        "layout_component_size(member->type) <= 4)",
        "layout_component_size(member->type) <= 8)",
        "resources",
    ),
    (
        "an image of 32-bit halves is guessed to have 32 bits a channel",
        "src/mapping/interface/resource.c",
        " || number->scalar == SCALAR_HALF",
        "",
        "defaults",
    ),
    (
        "a global that only a loop's step names is passed by reference",
        "src/back/lower/footprint.c",
        "        read_expr(l, footprint, stmt->loop.step);\n",
        "",
        "arguments",
    ),
    (
        "a static is made on first use, whatever its right operand reads",
        "src/back/lower/static.c",
        "is_order_independent(variable, expr->binary.right)",
        "true",
        "declarations",
    ),
    (
        "only the last index into push constants is seen to vary",
        "src/back/passes/push_constants.c",
        "varies |= may_vary(g, pointer->args[i]);",
        "varies = may_vary(g, pointer->args[i]);",
        "vulkan_rules",
    ),
    (
        "the memory model takes what an address leads to for private",
        "src/back/spirv/memory.c",
        " || is_buffer_address(pointer)",
        "",
        "emitter",
    ),
]


def copy_project(folder):
    shutil.copytree(
        ROOT,
        folder,
        ignore=shutil.ignore_patterns(".*", "build", "build-*", "node_modules"),
        dirs_exist_ok=True,
    )
    succeed("cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=Debug", cwd=folder)
    (folder / "build/Test").mkdir(exist_ok=True)
    shutil.copy(BUILD / "Test/player", folder / "build/Test")


def first_failure(folder, script=None):
    build = ["cmake", "--build", "build", "--parallel", str(os.cpu_count()), "--target", "hlspv"]
    subprocess.run(build, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    programs = ["random_programs", f"--count={PROGRAMS}", "--jobs=1", "--stop"]
    tests = (path.relative_to(ROOT / "Test") for path in ROOT.glob(f"Test/*/*/test_{script}.py"))
    result = subprocess.run(
        [sys.executable, "-m", *(["harness", next(tests)] if script else programs)],
        cwd=folder / "Test",
        env=dict(os.environ, HLSPV_BUILD=str(folder / "build")),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    lines = result.stdout.splitlines()
    return next((line for line in lines if ": leaf " in line or line.startswith("FAIL: ")), None)


def main():
    missed = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy_project(folder)
        for description, path, right, wrong, *script in BUGS:
            if not all(word in description + "".join(script) for word in sys.argv[1:]):
                continue
            source = (folder / path).read_text()
            if source.count(right) != 1:
                sys.exit(f"{path} has changed: plant this anew: {description}")
            (folder / path).write_text(source.replace(right, wrong))
            failure = first_failure(folder, *script)
            (folder / path).write_text(source)
            print(f"{description}: {'caught by ' + failure if failure else 'MISSED'}", flush=True)
            missed += not failure
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
