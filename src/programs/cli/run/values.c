/* Walks and prints values by their types. A damaged module may lay members over one another or
 * past the end, so each scalar is checked against the size, and a walk has a budget of steps. */

#include "programs/cli/run/session.h"

#include <string.h>

typedef struct {
    size_t size;
    uint64_t budget;
} ValueBounds;

static ValueBounds bounds_of(size_t size)
{
    return (ValueBounds){size, 64 * (uint64_t)size + 1024};
}

static bool may_enter(ValueBounds *bounds, const hlspv_run_type *type, size_t offset)
{
    if (!bounds->budget || offset > bounds->size)
        return false;
    bounds->budget--;
    return !type_is_number(type) || type->size <= bounds->size - offset;
}

size_t part_count(const hlspv_run_type *type, size_t size)
{
    if (type->kind == HLSPV_RUN_STRUCT)
        return type->count;
    if (type_is_number(type))
        return 0;
    if (type->count)
        return MIN(type->count, size);
    return type->stride ? size / type->stride : 0;
}

const hlspv_run_type *part_at(const hlspv_run_type *type, size_t index, size_t *offset)
{
    bool is_struct = type->kind == HLSPV_RUN_STRUCT;
    uint64_t distance = is_struct ? type->members[index].offset : (uint64_t)index * type->stride;
    *offset = distance < SIZE_MAX - *offset ? *offset + (size_t)distance : SIZE_MAX;
    return is_struct ? type->members[index].type : type->element;
}

/* ---- Visiting ---- */

typedef struct {
    ValueBounds bounds;
    unsigned char *bytes;
    void (*visit)(void *user, const hlspv_run_type *type, unsigned char *bytes);
    void *user;
} ScalarWalk;

static void walk_value(ScalarWalk *walk, const hlspv_run_type *type, size_t offset)
{
    if (!may_enter(&walk->bounds, type, offset))
        return;
    if (type_is_number(type))
        walk->visit(walk->user, type, walk->bytes + offset);
    size_t count = part_count(type, walk->bounds.size - offset);
    for (size_t i = 0; i < count && walk->bounds.budget; i++) {
        size_t place = offset;
        const hlspv_run_type *part = part_at(type, i, &place);
        walk_value(walk, part, place);
    }
}

void value_visit(const hlspv_run_type *type, unsigned char *bytes, size_t size,
                 void (*visit)(void *user, const hlspv_run_type *type, unsigned char *bytes),
                 void *user)
{
    ScalarWalk walk = {.bounds = bounds_of(size), .visit = visit, .user = user};
    walk.bytes = bytes;
    walk_value(&walk, type, 0);
}

/* A vector's first component has the vector's key, and so meets a scalar in another module. */
static void add_keyed(ValueBounds *bounds, KeyedScalar part, KeyedScalars *list)
{
    const hlspv_run_type *type = part.type;
    if (!may_enter(bounds, type, part.offset))
        return;
    if (type_is_number(type)) {
        list->items = grow_array(list->items, list->count, sizeof *list->items);
        list->items[list->count++] = part;
    }
    size_t count = part_count(type, bounds->size - part.offset);
    for (uint32_t i = 0; i < count && bounds->budget; i++) {
        KeyedScalar inner = part;
        inner.type = part_at(type, i, &inner.offset);
        const char *name = type->kind == HLSPV_RUN_STRUCT ? type->members[i].name : NULL;
        if (name && *name)
            inner.key = hash_add(part.key, name, strlen(name) + 1);
        else if (i || type->kind != HLSPV_RUN_VECTOR)
            inner.key = hash_add(part.key, &i, sizeof i);
        add_keyed(bounds, inner, list);
    }
}

KeyedScalars list_scalars(const hlspv_run_type *type, size_t size, bool by_order)
{
    KeyedScalars list = {0};
    ValueBounds bounds = bounds_of(size);
    add_keyed(&bounds, (KeyedScalar){type, 0, EMPTY_HASH}, &list);
    for (uint64_t i = 0; by_order && i < list.count; i++)
        list.items[i].key = hash_add(EMPTY_HASH, &i, sizeof i);
    return list;
}

static uint64_t hash_parts(ValueBounds *bounds, uint64_t hash, const hlspv_run_type *type)
{
    if (!may_enter(bounds, type, 0))
        return hash;
    uint32_t traits[] = {type->kind,   type->size,      type->count,
                         type->stride, type->first_bit, type->bit_count};
    hash = hash_add(hash, traits, sizeof traits);
    if (type->kind != HLSPV_RUN_STRUCT)
        return type_is_number(type) ? hash : hash_parts(bounds, hash, type->element);
    for (size_t i = 0; i < type->count && bounds->budget; i++) {
        const hlspv_run_member *member = &type->members[i];
        const char *name = member->name ? member->name : "";
        hash = hash_add(hash, name, strlen(name) + 1);
        hash = hash_add(hash, &member->offset, sizeof member->offset);
        hash = hash_parts(bounds, hash, member->type);
    }
    return hash;
}

uint64_t hash_add_type(uint64_t hash, const hlspv_run_type *type)
{
    ValueBounds bounds = bounds_of(type->size);
    return hash_parts(&bounds, hash, type);
}

static size_t count_scalars(ValueBounds *bounds, const hlspv_run_type *type)
{
    if (!may_enter(bounds, type, 0))
        return 0;
    if (type_is_number(type))
        return 1;
    if (type->kind != HLSPV_RUN_STRUCT)
        return type->count * count_scalars(bounds, type->element);
    size_t count = 0;
    for (size_t i = 0; i < type->count && bounds->budget; i++)
        count += count_scalars(bounds, type->members[i].type);
    return count;
}

size_t scalar_count(const hlspv_run_type *type)
{
    ValueBounds bounds = bounds_of(type->size);
    return count_scalars(&bounds, type);
}

/* ---- Printing ---- */

void print_visible(String *text, const char *words, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        bool is_control = ((unsigned char)words[i] < ' ' && words[i] != '\t') || words[i] == 0x7F;
        string_add(text, is_control ? " " : words + i, 1);
    }
}

typedef struct {
    ValueBounds bounds;
    const unsigned char *bytes;
    String *text;
    bool is_json;
} ValuePrinter;

static void print_member_name(const ValuePrinter *printer, const char *name, size_t index)
{
    if (!name || !*name) {
        string_print(printer->text, printer->is_json ? "\"_%zu\": " : "_%zu = ", index);
    } else if (printer->is_json) {
        string_add_json(printer->text, name);
        string_print(printer->text, ": ");
    } else {
        print_visible(printer->text, name, strlen(name));
        string_print(printer->text, " = ");
    }
}

static void print_value(ValuePrinter *printer, const hlspv_run_type *type, size_t offset)
{
    String *text = printer->text;
    if (!may_enter(&printer->bounds, type, offset)) {
        string_print(text, printer->is_json ? "null" : "?");
        return;
    }
    if (type_is_number(type)) {
        number_print(text, type, printer->bytes + offset, printer->is_json);
        return;
    }
    bool is_struct = type->kind == HLSPV_RUN_STRUCT;
    bool is_list = printer->is_json || type->kind == HLSPV_RUN_ARRAY;
    const char *brackets = is_struct ? "{}" : is_list ? "[]" : "()";
    string_add(text, brackets, 1);
    size_t count = part_count(type, printer->bounds.size - offset);
    for (size_t i = 0; i < count && printer->bounds.budget; i++) {
        string_add(text, ", ", i ? 2 : 0);
        if (is_struct)
            print_member_name(printer, type->members[i].name, i);
        size_t place = offset;
        const hlspv_run_type *part = part_at(type, i, &place);
        print_value(printer, part, place);
    }
    string_add(text, brackets + 1, 1);
}

void value_print(String *text, const hlspv_run_type *type, const void *bytes, size_t size)
{
    print_value(&(ValuePrinter){bounds_of(size), bytes, text, false}, type, 0);
}

void value_print_json(String *text, const hlspv_run_type *type, const void *bytes, size_t size)
{
    print_value(&(ValuePrinter){bounds_of(size), bytes, text, true}, type, 0);
}
