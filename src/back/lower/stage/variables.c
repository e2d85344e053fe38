/* Declares the Input and Output variables of an entry, with their names and the decorations that
 * are known before the passes. Locations come later, from mapping/bind/. */
#include "back/lower/stage/stage.h"

static bool is_lane_mask(uint32_t builtin)
{
    return builtin == SpvBuiltInSubgroupEqMask || builtin == SpvBuiltInSubgroupGeMask ||
           builtin == SpvBuiltInSubgroupGtMask || builtin == SpvBuiltInSubgroupLeMask ||
           builtin == SpvBuiltInSubgroupLtMask;
}

/* Whether a built-in can change while an invocation runs: by demotion to a helper, by a reported
 * hit, or because a ray tracing shader is moved to another wave. */
static bool is_volatile(const Lowerer *l, uint32_t builtin)
{
    const Options *options = l->context->options;
    if (builtin == SpvBuiltInHelperInvocation)
        return options->spirv >= SPIRV_VERSION(1, 6);
    if (builtin == SpvBuiltInRayTmaxKHR)
        return l->stage == STAGE_INTERSECTION;
    return stage_is(l->stage, STAGE_FOLLOWS_RAYS) &&
           (builtin == SpvBuiltInSubgroupSize || builtin == SpvBuiltInSubgroupLocalInvocationId ||
            is_lane_mask(builtin));
}

static void decorate_builtin(Lowerer *l, IrInst *variable, uint32_t builtin)
{
    const IrType *type = variable->type->element;
    bool is_integer = (type->op == SpvOpTypeInt || type->op == SpvOpTypeVector) &&
                      format_class(type->format) != CLASS_FLOAT && type->format != FORMAT_BOOL;
    ir_decorate_word(l->module, variable, SpvDecorationBuiltIn, builtin);
    if (l->stage == STAGE_PIXEL && variable->type->storage == SpvStorageClassInput && is_integer)
        ir_decorate(l->module, variable, SpvDecorationFlat);
    if (is_volatile(l, builtin))
        ir_decorate(l->module, variable, SpvDecorationVolatile);
}

void decorate_if(Lowerer *l, IrInst *variable, bool condition, SpvDecoration decoration)
{
    if (condition)
        ir_decorate(l->module, variable, decoration);
}

/* The semantic as reflection shows it: as written or, for glslang, in capitals. */
static const Name *recorded_semantic(Context *context, const Element *element)
{
    const Name *written = element->semantic.spelling;
    if (!context->options->debug.glslang_names)
        return written;
    const Name *capitals = element->semantic.name;
    return name_format(context, "%s%s", capitals->text, written->text + capitals->length);
}

/* Applies [[vk::ext_decorate]], and records the semantic for -fspv-reflect. A Location, Component
 * or BuiltIn is skipped here, since the Interface has taken it in as the varying's own. */
static void decorate_as_written(Lowerer *l, IrInst *variable, const Element *element)
{
    IrDecorations written = {0};
    lower_inline_spirv_annotations(l, element->annotations, &written);
    VEC_FOR (i, &written) {
        uint32_t kind = written.items[i].kind;
        if (kind != SpvDecorationLocation && kind != SpvDecorationComponent &&
            kind != SpvDecorationBuiltIn)
            VEC_PUSH(l->context, &ir_details(l->module, variable)->decorations, written.items[i]);
    }
    if (l->context->options->reflect_decorations && element->semantic.name)
        ir_add_decoration(
            l->module, &ir_details(l->module, variable)->decorations, SpvDecorationUserSemantic,
            IR_ARGS(ir_literal_string(l->module, recorded_semantic(l->context, element))));
}

/* glslang names a varying by its path, such as "input.uv" or "@entryPointOutput.color". */
static const Name *glslang_name(Context *context, const Varying *varying)
{
    const char *path = varying->element->path;
    if (!varying->element->is_of_result)
        return name_of(context, path);
    return name_format(context, "@%sOutput%s", varying->is_patch ? "patchConstant" : "entryPoint",
                       path + strcspn(path, ".["));
}

/* A built-in gets no name, since engines take every named input for a vertex attribute. */
static const Name *variable_name(Context *context, const Varying *varying)
{
    if (varying_is_builtin(varying))
        return NULL;
    if (context->options->debug.glslang_names && varying->ordinary != REASON_ORDINARY_CAPTURE)
        return glslang_name(context, varying);
    const char *prefix = varying->ordinary == REASON_ORDINARY_CAPTURE ? "xfb"
                         : varying_is_output(varying)                 ? "out"
                                                                      : "in";
    return name_format(context, "%s.var.%s", prefix, varying_label(varying));
}

/* Whether a variable stays even if unused. An output that the shader never writes must still be
 * there for the next stage to match. */
static bool is_kept(const Lowerer *l, const Varying *varying)
{
    if (varying->is_dropped)
        return false;
    return l->context->options->varyings.preserve || varying->xfb_buffer.reason ||
           (varying_is_output(varying) && !varying_is_builtin(varying) && l->stage != STAGE_PIXEL);
}

static IrInst *declare_varying(Lowerer *l, const Varying *varying)
{
    const IrType *type = lower_type(l, varying->type);
    if (varying->vertex_count)
        type = ir_array_type(l->module, type, varying->vertex_count, 0);
    SpvStorageClass storage =
        varying_is_output(varying) ? SpvStorageClassOutput : SpvStorageClassInput;
    IrInst *variable = ir_global(l->module, storage, type, variable_name(l->context, varying));

    const Element *element = varying->element;
    variable->loc = element ? element->loc : varying->builtin.loc;
    if (l->stage == STAGE_PIXEL && varying->interpolation & QUALIFIER_NOINTERPOLATION)
        variable->flags |= IR_FLAT;
    if (varying_is_builtin(varying))
        decorate_builtin(l, variable, varying->builtin.value);
    else if (scalar_kind_is_relaxed(type_innermost(varying->type)->scalar))
        variable->flags |= IR_RELAXED;
    if (element && varying->ordinary != REASON_ORDINARY_CAPTURE)
        decorate_as_written(l, variable, element);
    decorate_if(l, variable,
                element && element->qualifiers & QUALIFIER_PRECISE && varying_is_output(varying) &&
                    varying_is(varying, SpvBuiltInPosition),
                SpvDecorationInvariant);

    if (is_kept(l, varying)) {
        variable->flags |= IR_KEEP;
        VEC_PUSH(l->context, &l->ir_entry->kept, variable);
    }
    return variable;
}

void declare_varyings(Lowerer *l)
{
    const VaryingList *varyings = &l->entry->varyings;
    IrInst **variables = NEW_ARRAY(l->context, IrInst *, varyings->count);
    VEC_FOR (i, varyings)
        variables[i] = declare_varying(l, varyings->items[i]);
    l->stages->current->variables = variables;
}

IrInst *load_builtin(Lowerer *l, SpvBuiltIn builtin)
{
    return ir_load(&l->builder, varying_variable(l, entry_find_builtin(l->entry, false, builtin)));
}

/* Finds or makes the entry's variable for a built-in. There may be only one, whether a semantic, an
 * intrinsic or inline SPIR-V asks for it. */
static IrInst *builtin_variable(Lowerer *l, SpvStorageClass storage, SpvBuiltIn builtin,
                                const IrType *type, const Name *name)
{
    Wrapper *wrapper = l->stages->current;
    const Varying *varying =
        l->entry ? entry_find_builtin(l->entry, storage == SpvStorageClassOutput, builtin) : NULL;
    if (varying)
        return varying_variable(l, varying);
    VEC_FOR (i, &wrapper->extras) {
        const ExtraBuiltin *extra = &wrapper->extras.items[i];
        if (extra->builtin == (uint32_t)builtin && extra->variable->type->storage == storage)
            return extra->variable;
    }

    IrInst *variable = ir_global(l->module, storage, type, name);
    variable->loc = l->builder.loc;
    decorate_builtin(l, variable, builtin);
    VEC_PUSH(l->context, &wrapper->extras, (ExtraBuiltin){builtin, variable});
    return variable;
}

IrInst *stage_builtin_input(Lowerer *l, SpvBuiltIn builtin, const IrType *type)
{
    return builtin_variable(l, SpvStorageClassInput, builtin, type, NULL);
}

Place stage_builtin_variable(Lowerer *l, const Variable *variable)
{
    const Attribute *input = attribute_find(variable->annotations, ATTRIBUTE_EXT_BUILTIN_INPUT);
    const Attribute *attribute =
        input ? input : attribute_find(variable->annotations, ATTRIBUTE_EXT_BUILTIN_OUTPUT);
    SpvBuiltIn builtin = (SpvBuiltIn)attribute_integer(attribute, 0);
    const IrType *type = lower_type(l, variable->type);
    uint32_t extras = l->stages->current->extras.count;
    IrInst *pointer = builtin_variable(l, input ? SpvStorageClassInput : SpvStorageClassOutput,
                                       builtin, type, variable->name);
    if (pointer->type->element != type) {
        diag_error(l->context, variable->loc,
                   "this built-in is also used with a type other than '%s'",
                   type_spelling(l->context, variable->type));
        diag_note(l->context, pointer->loc, "here is that use");
        return place_new_local(l, variable->type, NULL);
    }

    if (l->stages->current->extras.count > extras)
        lower_inline_spirv_annotations(l, variable->annotations,
                                       &ir_details(l->module, pointer)->decorations);
    Place place = place_in_memory(pointer, variable->type, NULL);
    place.is_read_only = input;
    return place;
}
