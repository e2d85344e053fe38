/* The mutator's vocabulary. What the compiler has tables for comes from those. */
#include "words.h"

#define FAMILY(array)          \
    {                          \
        array, COUNT_OF(array) \
    }

/* clang-format off */
static const char *const intrinsics[] = {
#define INTRINSIC(id, name, ...) name,
#include "front/ast/intrinsics.def"
};

static const char *const objects[] = {
#define OBJECT(id, name, ...) name,
#include "front/types/objects.def"
};

static const char *const attributes[] = {
#define ATTRIBUTE(id, name, ...) name,
#include "front/ast/attributes.def"
};

static const char *const semantics[] = {
#define SYSTEM(name, ...) name,
#define SYSTEM_MODE(name, ...) name,
#define TARGET(name, ...) name, name "1",
#define DIRECT3D9(name, ...) name,
#define PASSED(...)
#define ZERO(...)
#define NAMED(...)
#include "mapping/interface/semantics.def"
};

static const char *const scalars[] = {
    "float", "int", "uint", "bool", "half", "double", "int64_t", "uint64_t", "float16_t", "int16_t",
    "uint16_t", "min16float", "min16int", "min16uint",
};

static const char *const qualifiers[] = {
    "in", "out", "inout", "uniform", "const", "static", "groupshared", "extern", "export", "precise",
    "row_major", "column_major", "snorm", "globallycoherent", "volatile", "nointerpolation",
    "centroid", "sample", "noperspective", "linear", "point", "triangle", "vertices", "primitives",
    "[noinline]", "[unroll]", "[flatten]", "[[vk::location(1)]]", "[[vk::binding(1)]]",
    "[[vk::offset(20)]]", "[[vk::push_constant]]", "[[vk::constant_id(1)]]", "[[vk::index(1)]]",
    "[[vk::combinedImageSampler]]", "[[vk::image_format(\"r32i\")]]", "[[vk::shader_record_ext]]",
    "[[vk::builtin(\"PointSize\")]]", "[[vk::input_attachment_index(0)]]", "constexpr", "mutable",
    "auto", "typename", "template", "template <>", "template <class T>", "template <class... Ts>",
};

static const char *const operators[] = {
    "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "&&", "||", "<", ">=", "==", "!=",
};
static const char *const assignments[] = {"=", "+=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^="};
static const char *const exits[] = {"break", "continue", "discard", "return"};
static const char *const records[] = {"struct", "cbuffer", "tbuffer", "namespace"};
static const char *const profiles[] = {
    "vs_6_0", "vs_6_8", "ps_6_0", "ps_6_8", "cs_6_0", "cs_6_8", "lib_6_8", "gs_6_8", "hs_6_8",
    "ds_6_8", "ms_6_8", "as_6_8", "cs_6_9", "ps_6_9", "lib_6_10",
};

static const char *const numbers[] = {
    "0", "1", "2", "3", "4", "5", "8", "31", "32", "64", "255", "4096", "65536", "-1", "0x7fffffff",
    "0x80000000", "0xffffffff", "1u", "1ll", "0x8000000000000000ull", "0.0", "0.5", "1.5h", "2.0l",
    "1e39", "true", "false",
};

static const char *const swizzles[] = {
    "x", "y", "w", "xx", "xy", "yx", "xyz", "zyx", "xxxx", "xyzw", "wzyx", "_11", "_m01_m10",
};

static const char *const flags[] = {
    "-O0", "-Zi", "-Zpr", "-Gis", "-Gec", "-HV 2018", "-HV 2016", "-enable-16bit-types",
    "-denorm ftz", "-fspv-target-env=vulkan1.1", "-fspv-target-env=vulkan1.1spirv1.4",
    "-fspv-target-env=vulkan1.2", "-fspv-target-env=vulkan1.3", "-fspv-target-env=universal1.5",
    "-fspv-debug=vulkan-with-source", "-fspv-reflect", "-fspv-use-vulkan-memory-model",
    "-fspv-preserve-bindings", "-fspv-preserve-interface", "-fspv-flatten-resource-arrays",
    "-fspv-extension=KHR", "-fspv-enable-maximal-reconvergence", "-fvk-use-dx-layout",
    "-fvk-use-gl-layout", "-fvk-use-scalar-layout", "-fvk-invert-y", "-fvk-use-dx-position-w",
    "-fvk-stage-io-order=alpha", "-fvk-support-nonzero-base-instance", "--combined-samplers",
    "--bindings=unique", "-HV 202x", "-Weverything", "-fspv-use-descriptor-heap",
    "-fspv-extension=SPV_EXT_long_vector", "--variable-texel-offsets", "--strict-capabilities",
    "--strip-names", "--host-header host.h", "-fdiagnostics-format=sarif",
};

static const char *const expressions[] = {
    "@", "($)", "-$", "!$", "~$", "$++", "$[0]", "$[1]", "$[@]", "$.x", "$.xx", "$.yx", "$.@",
    "($ + @)", "($ * $)", "(@ = $)", "(@, $)", "(@ ? $ : $)", "($ ? @ : @)", "(@ && $)", "(@)$",
    "(bool)$", "(uint)$", "(double)$", "(half)$", "(int64_t)$", "(float1x1)$", "(int2x2)$",
    "(float4)$", "(float[1])$", "float2($, @)", "@($)", "abs($)", "any($)", "mul($, @)", "ddx($)",
    "asuint($)", "select(@, $, @)", "WaveActiveSum($)", "NonUniformResourceIndex($)", "sizeof($)",
    "$[]", "$[2][2]", "$...", "($ + ...)", "sizeof...($)", "decltype($)", "@<$>", "$<@>", "@::$",
    "$::@", "(vector<float, 5>)$",
};

static const char *const statements[] = {
    "", "$ $", "{ $ }", "if (@) { $ }", "if (@) { $ } else { $ }", "if (0) { $ }",
    "[flatten] if (@) { $ }", "while (@) { $ }", "for (;;) { $ }", "do { $ } while (@);",
    "do { if (@) break; $ } while (0);", "for (int i = 0; i < @; i++) { if (@) continue; $ }",
    "[unroll] for (int i = 0; i < 2; i++) { $ }", "switch (@) { case 1: $ default: $ }",
    "switch (1) { case 0: break; case 1: $ }", "if (@) discard; $", "if (@) return; $",
    "if (@) return @; $", "if (@) break; $", "@ = @; $", "@ @ = @; $", "@ @; $", "@(@); $",
    "InterlockedAdd(@, 1); $", "GroupMemoryBarrierWithGroupSync(); $", "struct { $ } @;",
    "if constexpr (@) { $ }", "auto @ = @; $", "using @ = @; $", "using namespace @; $",
    "namespace @ { $ }", "template <class @> $",
};
/* clang-format on */

const Family word_families[] = {
    FAMILY(intrinsics), FAMILY(objects),     FAMILY(attributes), FAMILY(semantics),
    FAMILY(qualifiers), FAMILY(assignments), FAMILY(operators),  FAMILY(exits),
    FAMILY(records),    FAMILY(profiles),    FAMILY(swizzles),
};
const uint32_t word_family_count = COUNT_OF(word_families);

const Family scalar_words = FAMILY(scalars), number_words = FAMILY(numbers),
             qualifier_words = FAMILY(qualifiers), flag_words = FAMILY(flags),
             expression_patterns = FAMILY(expressions), statement_patterns = FAMILY(statements);
