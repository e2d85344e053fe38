/* Builds the tree of an interface. */

#include "programs/cli/compare/interface/reader.h"

#include <stdlib.h>
#include <string.h>

/* No part has nearly so many traits, so a module that gives one more is damaged. They share the
 * last place, which bounds each search. */
enum { MOST_TRAITS = 64 };

InterfacePart *part_add(InterfacePart *parent, const char *kind, char *name)
{
    parent->parts = grow_array(parent->parts, parent->part_count, sizeof *parent->parts);
    InterfacePart *part = &parent->parts[parent->part_count++];
    *part = (InterfacePart){.kind = kind};
    part->name = name;
    return part;
}

static size_t find_trait(const InterfacePart *part, const char *trait)
{
    size_t i = 0;
    while (i < part->traits.count && strcmp(part->traits.items[i], trait) != 0)
        i++;
    return i;
}

void part_set(InterfacePart *part, const char *trait, char *value)
{
    enum { LONGEST_VALUE = 4096 };
    size_t i = MIN(find_trait(part, trait), MOST_TRAITS - 1);
    if (i == part->traits.count) {
        list_add(&part->traits, format_new("%s", trait));
        list_add(&part->values, value);
        return;
    }
    char *earlier = part->values.items[i];
    if (strcmp(earlier, value) != 0) {
        part->values.items[i] = format_new("%.*s, %s", LONGEST_VALUE, earlier, value);
        free(earlier);
    }
    free(value);
}

static void remove_item(StringList *list, size_t index)
{
    free(list->items[index]);
    list->items[index] = list->items[--list->count];
}

void part_unset(InterfacePart *part, const char *trait)
{
    size_t i = find_trait(part, trait);
    if (i < part->traits.count) {
        remove_item(&part->traits, i);
        remove_item(&part->values, i);
    }
}

const char *part_trait(const InterfacePart *part, const char *trait)
{
    size_t i = find_trait(part, trait);
    return i < part->traits.count ? part->values.items[i] : NULL;
}

void interface_free(InterfacePart *root)
{
    for (size_t i = 0; i < root->part_count; i++)
        interface_free(&root->parts[i]);
    free(root->parts);
    free(root->name);
    string_free(&root->slot);
    list_free(&root->traits);
    list_free(&root->values);
}
