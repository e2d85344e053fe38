/* Which resources each uniform variable became. */
#pragma once

#include "mapping/collect/collect.h"
#include "mapping/interface/resource.h"

/* The resources within a value. A leaf is an object, or an array of them that stays one. */
typedef struct ResourceTree {
    Resource *resource;         /* of a leaf */
    struct ResourceTree *parts; /* otherwise, one for each field or element; null if it has none */
} ResourceTree;

typedef struct {
    Resource *block; /* that holds its numbers, if it has any */
    uint32_t field;  /* of that block, or WHOLE_BLOCK */
    ResourceTree resources;
    SpecConstant *constant;
} UniformOrigin;

#define WHOLE_BLOCK UINT32_MAX

typedef struct ResourceOrigins {
    Map uniforms;                    /* from a Variable to its UniformOrigin */
    Map annotations;                 /* from a Resource to the Annotations of its declaration */
    Map resource_heap, sampler_heap; /* from a Type to the Resource that shows the heap as it */
    Resource *heap_counter;
    Map unbound; /* from a ConstantBuffer's Type to push constants or a shader record of it */
} ResourceOrigins;

/* What a buffer of this type holds, as in Resource.layout; null for any other object. */
const Layout *collected_contents(const Collected *collected, const Type *object);

/* The last step of collect_resources, where glslang's rules map bindings. */
void collect_used_in_text(Collected *collected);

/* These two add what is only found while lowering. The first gives a heap seen as one type. */
Resource *collect_heap(Collected *collected, const Type *object, bool is_sampler_heap, Loc loc);
void collect_counter(Collected *collected, Resource *counter);
