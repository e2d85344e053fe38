/* Emits names and decorations: those that the IR lists, and those that follow from an instruction's
 * flags or type, such as NoContraction for `precise`. */
#include "back/spirv/emitter.h"

void emit_name(Emitter *e, Id id, const Name *name)
{
    put_name(e, SpvOpName, WORDS(id), name);
}

bool decoration_has_ids(const IrDecoration *decoration)
{
    VEC_FOR (i, &decoration->operands) {
        if (decoration->operands.items[i]->op != IR_LITERAL &&
            decoration->operands.items[i]->op != IR_STRING)
            return true;
    }
    return false;
}

static bool has_only_strings(const IrDecoration *decoration)
{
    VEC_FOR (i, &decoration->operands) {
        if (decoration->operands.items[i]->op != IR_STRING)
            return false;
    }
    return decoration->operands.count;
}

/* The Vulkan memory model says coherence and volatility on each access instead: see memory.c. */
static bool is_banned(const Emitter *e, const IrDecoration *decoration)
{
    return e->options->vulkan_memory_model &&
           (decoration->kind == SpvDecorationCoherent || decoration->kind == SpvDecorationVolatile);
}

/* Tools look for SPV_GOOGLE_hlsl_functionality1 before they read these decorations, even in
 * versions of SPIR-V that have them built in. */
static bool is_for_reflection(const Emitter *e, uint32_t kind)
{
    return e->options->reflect_decorations &&
           (kind == SpvDecorationUserSemantic || kind == SpvDecorationCounterBuffer ||
            kind == SpvDecorationUserTypeGOOGLE);
}

/* The `count` words of the target are an id and, for a member, its index. */
static void decorate(Emitter *e, uint32_t count, const uint32_t *target,
                     const IrDecorations *decorations)
{
    VEC_FOR (i, decorations) {
        const IrDecoration *decoration = &decorations->items[i];
        if (is_banned(e, decoration))
            continue;
        if (is_for_reflection(e, decoration->kind))
            require_extension(e, "SPV_GOOGLE_hlsl_functionality1", "-fspv-reflect");
        uint32_t op = count == 1 ? SpvOpDecorate : SpvOpMemberDecorate;
        if (has_only_strings(decoration))
            op = count == 1 ? SpvOpDecorateString : SpvOpMemberDecorateString;
        else if (count == 1 && decoration_has_ids(decoration))
            op = SpvOpDecorateId;

        uint32_t start = mark(e);
        push_words(e, count, target);
        push(e, decoration->kind);
        VEC_FOR (j, &decoration->operands)
            push_operand(e, decoration->operands.items[j]);
        put(e, SECTION_DECORATIONS, op, start);
    }
}

void emit_decorations(Emitter *e, Id id, const IrDecorations *decorations)
{
    decorate(e, WORDS(id), decorations);
}

void emit_member(Emitter *e, Id id, uint32_t index, const IrMember *member)
{
    e->has_relaxed |=
        ir_find_decoration(&member->decorations, SpvDecorationRelaxedPrecision) != NULL;
    put_name(e, SpvOpMemberName, WORDS(id, index), member->name);
    if (member->has_offset)
        put_words(e, SECTION_DECORATIONS, SpvOpMemberDecorate,
                  WORDS(id, index, SpvDecorationOffset, member->offset));
    if (member->decorations.count)
        decorate(e, WORDS(id, index), &member->decorations);
}

bool is_buffer_address(const IrType *type)
{
    return type->op == SpvOpTypePointer && type->storage == SpvStorageClassPhysicalStorageBuffer;
}

static void add_decoration(Emitter *e, Id id, const IrInst *inst, SpvDecoration decoration)
{
    if (!ir_decoration_of(inst, decoration))
        put_words(e, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, decoration));
}

/* SPIR-V requires a variable or a parameter that holds a buffer address to say whether it may
 * alias. Addresses pass through temporaries that the author never sees, so each is Aliased unless
 * the author said Restrict. A parameter that is an array of addresses is no pointer, and cannot be
 * decorated. */
static void state_aliasing(Emitter *e, Id id, const IrInst *inst)
{
    const IrType *type = inst->type;
    if (inst->op == SpvOpFunctionParameter && is_buffer_address(type)) {
        if (!ir_decoration_of(inst, SpvDecorationRestrict))
            add_decoration(e, id, inst, SpvDecorationAliased);
    } else if (type->op == SpvOpTypePointer && !type->is_inline &&
               is_buffer_address(ir_without_arrays(type->element)) &&
               !ir_decoration_of(inst, SpvDecorationRestrictPointer)) {
        add_decoration(e, id, inst, SpvDecorationAliasedPointer);
    }
}

/* Whether an instruction gets NoContraction. On an Fma, that keeps a driver from splitting it or
 * merging it with its neighbours. */
static bool forbids_contraction(const Emitter *e, const IrInst *inst)
{
    bool is_exact = inst->flags & IR_PRECISE || e->options->ieee_strict;
    if (inst->op == IR_GLSL && inst->args[0]->bits == GLSLstd450Fma)
        return is_exact || has_rule(e->context, RULE_MAD_IS_ONE_OPERATION);
    return is_exact && op_is(inst->op, OP_CONTRACTS);
}

void emit_details(Emitter *e, Id id, const IrInst *inst)
{
    if (inst->details) {
        emit_name(e, id, inst->details->name);
        emit_decorations(e, id, &inst->details->decorations);
    }
    if (inst->op == SpvOpVariable || inst->op == SpvOpFunctionParameter)
        state_aliasing(e, id, inst);
    if (forbids_contraction(e, inst))
        add_decoration(e, id, inst, SpvDecorationNoContraction);
    if (decide_precision(e, inst))
        add_decoration(e, id, inst, SpvDecorationRelaxedPrecision);
    if (inst->flags & IR_NON_UNIFORM)
        add_decoration(e, id, inst, SpvDecorationNonUniform);
}
