/* Compares two interfaces. The parts of one tree are first paired with those of the other, so that
 * a resource that has moved, or has been renamed, is one difference and not two. */

#include "programs/cli/compare/interface/reader.h"

#include <stdlib.h>
#include <string.h>

/* What two parts of one kind must share to be a pair. Each rule pairs what the earlier ones left.
 * The first is for the views of a descriptor heap, which have one name and one binding. */
typedef enum {
    BY_NAME_SLOT_AND_TYPE,
    BY_NAME_AND_SLOT,
    BY_NAME,
    BY_SLOT,
    PAIRING_RULE_COUNT
} PairingRule;

#define UNPAIRED SIZE_MAX

/* A subject repeats the names above it, so a long one is cut to its end. */
enum { LONGEST_PARENT = 400 };

/* A part with no slot, such as a capability, is its name, and so cannot have been renamed. */
static bool can_be_renamed(const InterfacePart *part)
{
    return part->slot.length || part->traits.count;
}

/* Zero if the rule does not apply to the part. */
static uint64_t pairing_key(const InterfacePart *part, PairingRule rule)
{
    static const char *const type_traits[] = {"type", "type name", "format"};
    if ((rule == BY_NAME && !*part->name) || (rule == BY_SLOT && !can_be_renamed(part)))
        return 0;
    uint64_t key = hash_text(part->kind);
    if (rule != BY_SLOT)
        key = hash_add(key, part->name, strlen(part->name) + 1);
    if (rule != BY_NAME)
        key = hash_add(key, string_text(&part->slot), part->slot.length);
    for (size_t i = 0; rule == BY_NAME_SLOT_AND_TYPE && i < COUNT_OF(type_traits); i++) {
        const char *value = part_trait(part, type_traits[i]);
        key = hash_add(key, value ? value : "", value ? strlen(value) + 1 : 1);
    }
    return key;
}

/* `partners[side][i]` is the index of the part's partner on the other side. Parts with equal keys
 * are paired in their order. */
static void pair_by(const InterfacePart *const parents[2], PairingRule rule, size_t *partners[2])
{
    HashMap firsts = {0}; /* from a key to the index of a second part, plus one */
    size_t *nexts = must_allocate_zeros(parents[1]->part_count + 1, sizeof *nexts);
    for (size_t i = parents[1]->part_count; i--;) {
        uint64_t key = partners[1][i] == UNPAIRED ? pairing_key(&parents[1]->parts[i], rule) : 0;
        if (key) {
            nexts[i] = (size_t)hash_map_get(&firsts, key);
            hash_map_put(&firsts, key, i + 1);
        }
    }
    for (size_t i = 0; i < parents[0]->part_count; i++) {
        uint64_t key = partners[0][i] == UNPAIRED ? pairing_key(&parents[0]->parts[i], rule) : 0;
        size_t number = key ? (size_t)hash_map_get(&firsts, key) : 0;
        if (number) {
            hash_map_put(&firsts, key, nexts[number - 1]);
            partners[0][i] = number - 1;
            partners[1][number - 1] = i;
        }
    }
    hash_map_free(&firsts);
    free(nexts);
}

static char *copy_or_null(const char *text)
{
    return text ? format_new("%s", text) : NULL;
}

static void differ(InterfaceDifferences *found, const char *kind, const char *subject,
                   const char *trait, const char *const values[2])
{
    if (values[0] && values[1] ? strcmp(values[0], values[1]) == 0 : values[0] == values[1])
        return;
    found->items = grow_array(found->items, found->count, sizeof *found->items);
    found->items[found->count++] =
        (InterfaceDifference){kind,
                              copy_or_null(subject),
                              copy_or_null(trait),
                              {copy_or_null(values[0]), copy_or_null(values[1])},
                              WEIGHT_FULL};
}

/* Such as "resource lights.colour", or "entry main, input (built-in Position)". */
static char *subject_new(const char *parent, const InterfacePart *part, bool is_top)
{
    String text = {0};
    bool is_member = strcmp(part->kind, "member") == 0;
    size_t length = strlen(parent);
    const char *end =
        length > LONGEST_PARENT ? strchr(parent + length - LONGEST_PARENT, '.') : NULL;
    if (!is_top)
        string_print(&text, "%s%s", length > LONGEST_PARENT ? ".." : parent, end ? end : "");
    /* A structured buffer's elements are its one member, which has no name. */
    if (is_member && !*part->name && text_ends_with(part_trait(part, "type"), "[]")) {
        string_print(&text, "[]");
        return text.bytes;
    }
    if (is_member)
        string_print(&text, ".");
    else
        string_print(&text, "%s%s", is_top ? "" : ", ", part->kind);
    if (*part->name)
        string_print(&text, "%s%s", is_member ? "" : " ", part->name);
    else if (part->slot.length)
        string_print(&text, "%s(%s)", is_member ? "" : " ", part->slot.bytes);
    return text.bytes;
}

static void compare_traits(InterfaceDifferences *found, const InterfacePart *const pair[2],
                           const char *subject)
{
    const char *names[2] = {*pair[0]->name ? pair[0]->name : NULL,
                            *pair[1]->name ? pair[1]->name : NULL};
    differ(found, pair[0]->kind, subject, "name", names);
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < pair[side]->traits.count; i++) {
            const char *trait = pair[side]->traits.items[i];
            const char *values[2] = {part_trait(pair[0], trait), part_trait(pair[1], trait)};
            if (side == 0 || !values[0])
                differ(found, pair[0]->kind, subject, trait, values);
        }
    }
}

static void compare_parts(InterfaceDifferences *found, const InterfacePart *const pair[2],
                          const char *subject, bool is_root)
{
    compare_traits(found, pair, subject);
    if (!pair[0]->part_count && !pair[1]->part_count)
        return;
    size_t *partners[2];
    for (size_t side = 0; side < 2; side++) {
        partners[side] = must_allocate_zeros(pair[side]->part_count + 1, sizeof(size_t));
        for (size_t i = 0; i < pair[side]->part_count; i++)
            partners[side][i] = UNPAIRED;
    }
    for (PairingRule rule = 0; rule < PAIRING_RULE_COUNT; rule++)
        pair_by(pair, rule, partners);
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < pair[side]->part_count; i++) {
            const InterfacePart *part = &pair[side]->parts[i];
            char *inner = subject_new(subject, part, is_root);
            const char *values[2] = {NULL, NULL};
            values[side] = *part->name ? string_text(&part->slot) : "";
            if (partners[side][i] == UNPAIRED)
                differ(found, part->kind, inner, NULL, values);
            else if (side == 0)
                compare_parts(found,
                              (const InterfacePart *[]){part, &pair[1]->parts[partners[0][i]]},
                              inner, false);
            free(inner);
        }
        free(partners[side]);
    }
}

InterfaceDifferences interface_compare(const InterfacePart roots[2])
{
    InterfaceDifferences found = {0};
    compare_parts(&found, (const InterfacePart *[]){&roots[0], &roots[1]}, "module", true);
    return found;
}

void interface_differences_free(InterfaceDifferences *differences)
{
    for (size_t i = 0; i < differences->count; i++) {
        InterfaceDifference *difference = &differences->items[i];
        free(difference->subject);
        free(difference->trait);
        free(difference->values[0]);
        free(difference->values[1]);
    }
    free(differences->items);
}
