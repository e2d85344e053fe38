/* Which resources each uniform variable became. */
#pragma once

#include "mapping/collect/collect.h"
#include "mapping/interface/resource.h"

/* The resources within a variable, as a tree that follows its type. A leaf is an object, or an
 * array of objects that is not flattened. */
typedef struct ResourceTree {
    Resource *resource;         /* of a leaf */
    struct ResourceTree *parts; /* otherwise, one for each field or element; null if it has none */
} ResourceTree;

/* What one uniform variable became. A struct may have both numbers in a block, and resources. */
typedef struct {
    Resource *block; /* the cbuffer, $Globals or push constants that hold its numbers, or null */
    uint32_t field;  /* its index in that block, or WHOLE_BLOCK */
    ResourceTree resources;
    SpecConstant *constant;
} UniformOrigin;

#define WHOLE_BLOCK UINT32_MAX

typedef struct ResourceOrigins {
    Map uniforms;                    /* from a Variable to its UniformOrigin */
    Map annotations;                 /* from a Resource to the Annotations of its declaration */
    Map resource_heap, sampler_heap; /* from an object type to the heap's Resource for that type */
    Resource *heap_counter;
    /* From a ConstantBuffer<T> type to the push constants or shader record that is declared with
     * it. */
    Map unbound;
} ResourceOrigins;

/* What a buffer of this type holds, as in Resource.layout; null for any other object. */
const Layout *collected_contents(const Collected *collected, const Type *object);

/* The last step of collect_resources, under --auto-map-bindings: sets each `is_used_in_text`. */
void collect_used_in_text(Collected *collected);

/* Lowering calls these two, for resources that only the code reveals: a descriptor heap viewed as
 * an array of one object type, and a counter that is used. */
Resource *collect_heap(Collected *collected, const Type *object, bool is_sampler_heap, Loc loc);
void collect_counter(Collected *collected, Resource *counter);
