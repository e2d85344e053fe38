/* The IR's global variable for each resource. They are made on first use, because engines declare
 * hundreds of resources in a header and use a few in each shader. */
#pragma once

#include "interface/collect_resources.h"
#include "lower/resource.h"

struct ResourceState {
    Map globals;   /* from a Resource or a SpecConstant to its IrInst */
    Map resources; /* from a global to its Resource */
    Map blocks;    /* from a buffer's Type to the IrType of its block */
    Map coherent;  /* the Types given to resource_note_coherent */
};

IrInst *descriptor_global(Lowerer *l, Resource *resource);
void descriptor_make_coherent(Lowerer *l, IrInst *global);
IrInst *descriptor_constant(Lowerer *l, const SpecConstant *constant);

/* The image, sampler or acceleration structure of an object that states no format. */
const IrType *descriptor_opaque_type(Lowerer *l, const Type *object);
/* A pointer to the block of a buffer of this type, and one to the block of any counter. */
const IrType *descriptor_block_pointer(Lowerer *l, const Type *buffer);
const IrType *descriptor_counter_pointer(Lowerer *l);
