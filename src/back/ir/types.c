/* The IR's types, interned by what they are made of. */
#include "back/ir/interned.h"
#include "back/ir/module.h"

static bool same_image(const IrImage *a, const IrImage *b)
{
    return a->dim == b->dim && a->depth == b->depth && a->arrayed == b->arrayed &&
           a->multisampled == b->multisampled && a->sampled == b->sampled && a->format == b->format;
}

static bool same_type(const void *item, const void *key)
{
    const IrType *a = item;
    const IrType *b = key;
    if (a->op != b->op || a->is_inline != b->is_inline || a->format != b->format ||
        a->element != b->element || a->count != b->count || a->stride != b->stride ||
        a->storage != b->storage || !same_image(&a->image, &b->image) || a->name != b->name ||
        a->operands.count != b->operands.count)
        return false;
    VEC_FOR (i, &a->operands) {
        if (a->operands.items[i] != b->operands.items[i])
            return false;
    }
    for (uint32_t i = 0; a->members && i < a->count; i++) {
        if (a->members[i].type != b->members[i].type)
            return false;
    }
    return true;
}

static uint32_t hash_type(const IrType *type)
{
    uint32_t hash = hash_combine(type->op, type->element ? type->element->id : type->format);
    hash = hash_combine(hash, (uint64_t)type->count << 32 | (type->stride + type->storage));
    VEC_FOR (i, &type->operands)
        hash = hash_combine(hash, type->operands.items[i]->id);
    return hash;
}

static const IrType *intern(IrModule *m, const IrType *key)
{
    uint32_t hash = hash_type(key);
    IrType *type = set_find(&m->interned->types, hash, same_type, key);
    if (type)
        return type;

    type = arena_copy(m->context, key, sizeof *key);
    type->id = m->type_count++;
    if (key->members)
        type->members = arena_copy(m->context, key->members, key->count * sizeof(IrMember));
    if (key->operands.count)
        type->operands.items =
            arena_copy(m->context, key->operands.items, key->operands.count * sizeof(IrInst *));
    set_add(m->context, &m->interned->types, hash, type);
    return type;
}

const IrType *ir_void_type(IrModule *m)
{
    return ir_opaque_type(m, SpvOpTypeVoid);
}

const IrType *ir_handle_type(IrModule *m)
{
    if (!m->interned->handle)
        m->interned->handle = intern(m, &(IrType){.op = IR_TYPE_HANDLE, .holds_handle = true});
    return m->interned->handle;
}

const IrType *ir_scalar_type(IrModule *m, ScalarFormat format)
{
    const IrType **known = &m->interned->vectors[format][0];
    if (!*known) {
        uint16_t op = format == FORMAT_BOOL                 ? SpvOpTypeBool
                      : format_class(format) == CLASS_FLOAT ? SpvOpTypeFloat
                                                            : SpvOpTypeInt;
        *known = intern(m, &(IrType){.op = op, .format = format});
    }
    return *known;
}

const IrType *ir_vector_type(IrModule *m, ScalarFormat format, uint32_t count)
{
    assert(count >= 1);
    const IrType **known = m->interned->vectors[format];
    bool is_short = count <= COUNT_OF(m->interned->vectors[format]);
    if (is_short && known[count - 1])
        return known[count - 1];
    const IrType *scalar = ir_scalar_type(m, format);
    if (count == 1)
        return scalar;
    const IrType *type = intern(
        m, &(IrType){.op = SpvOpTypeVector, .format = format, .element = scalar, .count = count});
    if (is_short)
        known[count - 1] = type;
    return type;
}

const IrType *ir_matrix_type(IrModule *m, const IrType *column, uint32_t count)
{
    IrType key = {.op = SpvOpTypeMatrix, .format = column->format, .element = column};
    key.count = count;
    return intern(m, &key);
}

const IrType *ir_array_type(IrModule *m, const IrType *element, uint32_t count, uint32_t stride)
{
    return intern(m, &(IrType){.op = count ? SpvOpTypeArray : SpvOpTypeRuntimeArray,
                               .holds_handle = element->holds_handle,
                               .element = element,
                               .count = count,
                               .stride = stride});
}

const IrType *ir_named_array_type(IrModule *m, const IrType *array, const Name *name)
{
    IrType key = *array;
    key.name = name;
    return intern(m, &key);
}

const IrType *ir_specialized_array_type(IrModule *m, const IrType *element, IrInst *length,
                                        uint32_t stride)
{
    return intern(m, &(IrType){.op = SpvOpTypeArray,
                               .holds_handle = element->holds_handle,
                               .element = element,
                               .stride = stride,
                               .operands = {&length, 1, 1}});
}

const IrType *ir_array_type_like(IrModule *m, const IrType *array, const IrType *element)
{
    if (array->operands.count)
        return ir_specialized_array_type(m, element, array->operands.items[0], array->stride);
    return ir_array_type(m, element, array->count, array->stride);
}

const IrType *ir_pointer_type(IrModule *m, SpvStorageClass storage, const IrType *target)
{
    const IrType **latest = &m->interned->pointers[(target->id * 5 + storage) % RECENT_POINTERS];
    if (*latest && (*latest)->element == target && (*latest)->storage == storage)
        return *latest;
    census_note_storage(&m->census, storage);
    *latest = intern(m, &(IrType){.op = SpvOpTypePointer, .element = target, .storage = storage});
    return *latest;
}

const IrType *ir_image_type(IrModule *m, ScalarFormat texel, IrImage image)
{
    IrType key = {.op = SpvOpTypeImage, .element = ir_scalar_type(m, texel), .image = image};
    return intern(m, &key);
}

const IrType *ir_sampled_image_type(IrModule *m, const IrType *image)
{
    return intern(m, &(IrType){.op = SpvOpTypeSampledImage, .element = image});
}

const IrType *ir_opaque_type(IrModule *m, SpvOp op)
{
    return intern(m, &(IrType){.op = (uint16_t)op});
}

const IrType *ir_inline_type(IrModule *m, uint32_t op, uint32_t count, IrInst *const *operands)
{
    IrList list = {(IrInst **)operands, count, count};
    return intern(m, &(IrType){.op = (uint16_t)op, .is_inline = true, .operands = list});
}

IrType *ir_new_struct_type(IrModule *m, const Name *name, uint32_t member_count)
{
    IrType *type = NEW(m->context, IrType);
    type->op = SpvOpTypeStruct;
    type->id = m->type_count++;
    type->name = name;
    type->count = member_count;
    type->members = NEW_ARRAY(m->context, IrMember, member_count);
    return type;
}

void ir_set_offset(IrModule *m, IrMember *member, uint32_t offset)
{
    member->has_offset = !member->decorations.count;
    member->offset = offset;
    if (!member->has_offset && !ir_find_decoration(&member->decorations, SpvDecorationOffset))
        ir_add_word_decoration(m, &member->decorations, SpvDecorationOffset, offset);
}

bool ir_member_offset(const IrMember *member, uint32_t *offset)
{
    const IrDecoration *stated = ir_find_decoration(&member->decorations, SpvDecorationOffset);
    bool is_stated = stated && stated->operands.count;
    *offset = is_stated ? (uint32_t)stated->operands.items[0]->bits : member->offset;
    return is_stated || member->has_offset;
}

void ir_set_member(IrType *type, uint32_t index, const IrType *member, const Name *name)
{
    type->members[index].type = member;
    type->members[index].name = name;
    type->holds_handle |= member->holds_handle;
}

IrType *ir_new_payload_array_type(IrModule *m, const IrType *record)
{
    IrType *type = NEW(m->context, IrType);
    *type =
        (IrType){.op = SPV_OP_TYPE_NODE_PAYLOAD_ARRAY, .id = m->type_count++, .element = record};
    return type;
}

const IrType *ir_pair_type(IrModule *m, const IrType *first, const IrType *second)
{
    IrMember members[] = {{.type = first}, {.type = second}};
    return intern(m, &(IrType){.op = SpvOpTypeStruct, .count = 2, .members = members});
}

const IrType *ir_part_type(const IrType *composite, uint32_t index)
{
    return composite->op == SpvOpTypeStruct ? composite->members[index].type : composite->element;
}

const IrType *ir_without_arrays(const IrType *type)
{
    while (ir_is_array(type))
        type = type->element;
    return type;
}

bool ir_member_is_relaxed(const IrType *composite, uint32_t index)
{
    return composite->op == SpvOpTypeStruct &&
           ir_find_decoration(&composite->members[index].decorations,
                              SpvDecorationRelaxedPrecision);
}

uint32_t ir_component_count(const IrType *scalar_or_vector)
{
    return scalar_or_vector->op == SpvOpTypeVector ? scalar_or_vector->count : 1;
}

static void find_structs(Context *context, const IrType *type, BitSet *seen, IrTypeList *found)
{
    if (!type || type->is_inline || bitset_has(seen, type->id))
        return;
    bitset_add(context, seen, type->id);
    find_structs(context, type->element, seen, found);
    if (type->op != SpvOpTypeStruct)
        return;
    for (uint32_t i = 0; i < type->count; i++)
        find_structs(context, type->members[i].type, seen, found);
    VEC_PUSH(context, found, type);
}

IrTypeList ir_structs_of_globals(const IrModule *module)
{
    BitSet seen = {0};
    IrTypeList found = {0};
    VEC_FOR (i, &module->globals) {
        if (module->globals.items[i]->flags & (IR_LIVE | IR_KEEP))
            find_structs(module->context, module->globals.items[i]->type, &seen, &found);
    }
    return found;
}
