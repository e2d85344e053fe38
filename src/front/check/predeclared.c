/* The names that the language predeclares: types, templates, intrinsics and constants. Declaring
 * thousands of them would take longer than compiling a small shader, so a name is classified
 * when it is first looked up, and the answer is kept. */
#include "front/check/declaration/declaration.h"
#include "front/check/intrinsic/intrinsic.h"
#include "front/check/template/template.h"

static const struct {
    const char *name;
    TemplateKind kind;
} templates[] = {
    {"vector", TEMPLATE_VECTOR},
    {"matrix", TEMPLATE_MATRIX},
    {"vk::SpirvType", TEMPLATE_SPIRV_TYPE},
    {"vk::SpirvOpaqueType", TEMPLATE_SPIRV_OPAQUE_TYPE},
    {"vk::integral_constant", TEMPLATE_INTEGRAL_CONSTANT},
    {"vk::Literal", TEMPLATE_LITERAL},
    {"vk::ext_type", TEMPLATE_EXTENSION_TYPE},
    {"vk::ext_result_id", TEMPLATE_RESULT_ID},
};

static const char *const uint_aliases[] = {"RAY_FLAG",         "RAYQUERY_FLAG",
                                           "COMMITTED_STATUS", "CANDIDATE_TYPE",
                                           "MEMORY_TYPE_FLAG", "BARRIER_SEMANTIC_FLAG"};

/* The types of the effect framework, and the subobjects of ray tracing's state. */
static const char *const effect_types[] = {
    "BlendState",
    "ComputeShader",
    "DepthStencilState",
    "DepthStencilView",
    "DomainShader",
    "GeometryShader",
    "GlobalRootSignature",
    "HullShader",
    "LocalRootSignature",
    "PixelShader",
    "ProceduralPrimitiveHitGroup",
    "RasterizerState",
    "RaytracingPipelineConfig",
    "RaytracingPipelineConfig1",
    "RaytracingShaderConfig",
    "RenderTargetView",
    "StateObjectConfig",
    "SubobjectToExportsAssociation",
    "Texture",
    "TriangleHitGroup",
    "VertexShader",
    "pixelfragment",
    "pixelshader",
    "stateblock",
    "texture",
    "vertexfragment",
    "vertexshader",
};

/* The predeclared structs. Every field is a float or a vector of floats. */
static const struct {
    const char *name;
    struct {
        const char *name;
        uint8_t components;
    } fields[4];
} structs[] = {
    {"RayDesc", {{"Origin", 3}, {"TMin", 1}, {"Direction", 3}, {"TMax", 1}}},
    {"BuiltInTrianglePositions", {{"p0", 3}, {"p1", 3}, {"p2", 3}}},
    {"BuiltInTriangleIntersectionAttributes", {{"barycentrics", 2}}},
};

static const Type *make_struct(Checker *c, uint32_t row, const Name *name)
{
    const Type *type = struct_new(c, c->global, name, NO_LOC);
    Record *record = type->record;
    for (uint32_t i = 0; i < COUNT_OF(structs[row].fields) && structs[row].fields[i].components;
         i++) {
        Field field = {.name = name_of(c->context, structs[row].fields[i].name),
                       .type = type_scalar_or_vector(c->context, SCALAR_FLOAT,
                                                     structs[row].fields[i].components)};
        Symbol *symbol = scope_add(c, record->scope, SYMBOL_FIELD, field.name, NO_LOC);
        symbol->type = type;
        symbol->field = i;
        VEC_PUSH(c->context, &record->fields, field);
    }
    record->scope->is_defined = true;
    type_complete(c->context, type);
    return type;
}

static bool is_dimension(char c)
{
    return c >= '1' && c <= '4';
}

/* The type that a name such as `float`, `int3` or `half4x4` spells, or null. */
static const Type *numeric_type(Checker *c, const Name *name)
{
    const char *end = name->text + name->length;
    ScalarKind scalar = SCALAR_BOOL;
    uint32_t suffix = 0;
    if (name->length > 3 && is_dimension(end[-1]) && end[-2] == 'x' && is_dimension(end[-3]))
        suffix = 3;
    else if (is_dimension(end[-1]))
        suffix = 1;
    if (!scalar_kind_find(c->context, name->text, name->length - suffix, &scalar))
        return NULL;

    uint32_t columns = (uint32_t)(end[-1] - '0');
    if (suffix == 3)
        return type_matrix(c->context, scalar, (uint32_t)(end[-3] - '0'), columns);
    return suffix ? type_vector(c->context, scalar, columns) : type_scalar(c->context, scalar);
}

static bool find_object(const Checker *c, const Name *name, ObjectKind *object)
{
    if (front_options(c->context)->direct3d9 && has_rule(c->context, RULE_DIRECT3D9_SAMPLERS) &&
        object_find_direct3d9(name->text, object))
        return true;
    return object_find(name->text, object);
}

static SymbolKind classify_object(Checker *c, Symbol *symbol, ObjectKind object)
{
    if (object_info(object)->arguments == ARGUMENTS_NONE) {
        symbol->type = type_object(c->context, object, NULL, 0, 0);
        return SYMBOL_TYPE;
    }
    symbol->generic = template_new(c, TEMPLATE_OBJECT, symbol->name);
    symbol->generic->object = object;
    return SYMBOL_TEMPLATE;
}

/* DXC predeclares one trait, `std::is_same`. A library may declare its own in place of it. */
static Scope *standard_namespace(Checker *c, const Name *name)
{
    Scope *scope = scope_new(c, SCOPE_NAMESPACE, c->global);
    scope->name = name;
    Symbol *trait = scope_add(c, scope, SYMBOL_TEMPLATE, name_of(c->context, "is_same"), NO_LOC);
    trait->generic = template_new(c, TEMPLATE_IS_SAME, trait->name);
    trait->order = 0;
    trait->may_repeat = true;
    return scope;
}

Scope *predeclared_scope(Checker *c, const Name *name)
{
    Scope *scope = scope_new(c, SCOPE_NAMESPACE, c->global);
    scope->name = name;
    scope->is_predeclared = true;
    return scope;
}

static SymbolKind classify(Checker *c, Symbol *symbol)
{
    const Name *name = symbol->name;
    symbol->type = name_is(name, "string") ? type_string() : numeric_type(c, name);
    if (symbol->type)
        return SYMBOL_TYPE;
    if (intrinsic_exists(c, name))
        return SYMBOL_INTRINSIC;
    ObjectKind object = OBJECT_SAMPLER;
    if (find_object(c, name, &object))
        return classify_object(c, symbol, object);
    for (uint32_t i = 0; i < COUNT_OF(templates); i++) {
        if (name_is(name, templates[i].name)) {
            symbol->generic = template_new(c, templates[i].kind, name);
            return SYMBOL_TEMPLATE;
        }
    }
    if (name_is(name, "std")) {
        symbol->scope = standard_namespace(c, name);
        return SYMBOL_NAMESPACE;
    }
    if (name_is(name, "vk") || name_is(name, "dx")) {
        symbol->scope = predeclared_scope(c, name);
        return SYMBOL_NAMESPACE;
    }
    for (uint32_t i = 0; i < COUNT_OF(structs); i++) {
        if (name_is(name, structs[i].name)) {
            symbol->type = make_struct(c, i, name);
            symbol->is_tag = true;
            return SYMBOL_TYPE;
        }
    }
    for (uint32_t i = 0; i < COUNT_OF(uint_aliases); i++) {
        if (name_is(name, uint_aliases[i])) {
            symbol->type = type_scalar(c->context, SCALAR_UINT);
            return SYMBOL_TYPE;
        }
    }
    for (uint32_t i = 0; i < COUNT_OF(effect_types); i++) {
        if (name_is(name, effect_types[i]))
            return SYMBOL_EFFECT_TYPE;
    }
    uint32_t trial = diag_begin_trial(c->context);
    bool is_value = check_builtin_value(c, NO_LOC, name);
    diag_end_trial(c->context, trial);
    return is_value ? SYMBOL_PREDECLARED : SYMBOL_NOTHING;
}

Symbol *predeclared_find(Checker *c, const Name *name)
{
    Symbol *symbol = map_get(&c->predeclared, name);
    if (!symbol) {
        symbol = NEW(c->context, Symbol);
        symbol->name = name;
        symbol->kind = classify(c, symbol);
        map_put(c->context, &c->predeclared, name, symbol);
        VEC_RESERVE(c->context, &c->latest, name->id + 1);
        if (!c->latest.items[name->id] && symbol->kind != SYMBOL_NOTHING)
            c->latest.items[name->id] = symbol;
    }
    return symbol->kind == SYMBOL_NOTHING ? NULL : symbol;
}

const Type *check_builtin_struct(Checker *c, const char *name)
{
    return predeclared_find(c, name_of(c->context, name))->type;
}

void predeclared_offer_names(Checker *c, Speller *speller)
{
    static const char *const suffixes[] = {"", "2", "3", "4", "3x3", "4x4"};
    static const ScalarKind common[] = {SCALAR_FLOAT, SCALAR_HALF, SCALAR_DOUBLE,
                                        SCALAR_INT,   SCALAR_UINT, SCALAR_BOOL};
    for (uint32_t i = 0; i < COUNT_OF(common); i++) {
        for (uint32_t j = 0; j < COUNT_OF(suffixes); j++) {
            speller_offer(speller, string_format(c->context, "%s%s", scalar_kind_name(common[i]),
                                                 suffixes[j]));
        }
    }
    for (uint32_t i = 0; i < OBJECT_COUNT; i++)
        speller_offer(speller, object_info((ObjectKind)i)->name);
    for (uint32_t i = 0; i < COUNT_OF(templates); i++)
        speller_offer(speller, templates[i].name);
    for (uint32_t i = 0; i < COUNT_OF(structs); i++)
        speller_offer(speller, structs[i].name);
    intrinsic_offer_names(speller);
    builtin_value_offer_names(speller);
}
