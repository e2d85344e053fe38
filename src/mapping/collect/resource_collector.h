/* What the files of collect_resources share. */
#pragma once

#include "mapping/collect/resources.h"

typedef struct {
    Context *context;
    const Options *options;
    Collected *collected;
    Resource *globals, *push_constants;
    Map blocks;             /* from a BufferBlock to its Resource */
    uint32_t part_count;    /* all the parts flattened so far, for the limit on resources */
    bool arrays_are_spread; /* an array takes a binding for each element */
} ResourceCollector;

/* resources.c */

Resource *new_resource(Context *context, const Name *name, Loc loc, const Type *type);
/* Appends the resource to the Interface. */
void list_resource(const Collected *collected, Resource *resource);

/* resource_annotations.c. Any `annotations` may be null. */

/* An attribute's argument, which is reported unless it fits 32 bits. */
Number attribute_number(const ResourceCollector *c, const Attribute *attribute, uint32_t index,
                        Reason reason);
void read_binding(const ResourceCollector *c, Resource *resource, const Annotations *annotations);
void read_format(const ResourceCollector *c, Resource *resource, const Annotations *annotations);
void read_attachment(const ResourceCollector *c, Resource *resource,
                     const Annotations *annotations);
void read_combination(const ResourceCollector *c, Resource *resource,
                      const Annotations *annotations);
void read_offset(const ResourceCollector *c, Field *field, const Variable *variable);

/* resource_objects.c */

/* Lists a resource for each object within the variable. */
ResourceTree add_objects(ResourceCollector *c, const Variable *variable);

/* resource_blocks.c */

/* Makes the variable a field of its cbuffer, or of $Globals. */
void add_member(ResourceCollector *c, const Variable *variable, UniformOrigin *origin);
/* If an attribute makes the variable the push constants or a shader record, adds that block and
 * returns true. */
bool add_whole_block(ResourceCollector *c, const Variable *variable, UniformOrigin *origin);
/* Lays out and lists a cbuffer or tbuffer, after its last member. */
void finish_buffer_block(ResourceCollector *c, const BufferBlock *source);
/* Lays out $Globals, after every variable. */
void finish_globals(const ResourceCollector *c, const VariableList *globals);
