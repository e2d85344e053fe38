/* Uniform variables and resources.
 *
 * The value of a resource is a handle: an IR_HANDLE that names a global and, in an array, an index.
 * So locals, parameters and results can hold resources, which SPIR-V does not allow. The functions
 * here take any handle, and the `resolve` pass later ties each use to one global. */
#pragma once

#include "back/lower/lowerer.h"
#include "mapping/collect/resources.h"

/* Runs once, before any function is lowered. */
void resources_begin(Lowerer *l);

/* The place of a uniform, a specialization constant, or an entry's `uniform` parameter. */
Place resource_place(Lowerer *l, const Variable *variable);

/* What a buffer holds: a ConstantBuffer's T, or an unsized array of a structured buffer's T or of a
 * byte-address buffer's uints. */
Place resource_contents(Lowerer *l, IrInst *handle, const Type *buffer);
/* The length of that unsized array. */
IrInst *resource_length(Lowerer *l, IrInst *handle, const Type *buffer);
/* A pointer to a structured buffer's counter, which is an int. */
IrInst *resource_counter(Lowerer *l, IrInst *handle);
/* The image (never a sampled image), sampler or acceleration structure. */
IrInst *resource_load(Lowerer *l, IrInst *handle, const Type *type);
/* A pointer to the image, for OpImageTexelPointer. */
IrInst *resource_image_pointer(Lowerer *l, IrInst *handle, const Type *type);
/* The handle of an element of ResourceDescriptorHeap or SamplerDescriptorHeap, as this type. */
IrInst *resource_from_heap(Lowerer *l, const Type *type, IrInst *index, bool is_sampler_heap);
/* Records that a local, a static, a parameter or a result of this type is globallycoherent. A
 * descriptor heap has no declaration to say so, and becomes coherent for each such type. */
void resource_note_coherent(Lowerer *l, const Type *type);

/* A second variable on a buffer's binding, which shows the buffer as an array of integers. It
 * serves atomics that see memory as another type. */
typedef struct {
    IrInst *buffer, *view;
    const IrType *word;
} BufferView;

struct ResourceState {
    Map globals;   /* from a Resource or a SpecConstant to its IrInst */
    Map resources; /* from a global to its Resource */
    Map blocks;    /* from a buffer's Type to the IrType of its block */
    VEC(BufferView) views;
    bool reinterprets; /* the module has an IR_REINTERPRET */
    Map coherent;      /* the Types given to resource_note_coherent */
};

/* names.c */

/* A name without its namespaces, enclosing structs and template arguments. Null stays null. */
const Name *unqualified_name(Context *context, const Name *name);
/* The name of the block type of a ConstantBuffer, or of a structured or byte-address buffer. */
const Name *buffer_type_name(Context *context, const Type *buffer);
/* The name of the block type of any buffer, of push constants or of a shader record. */
const Name *block_type_name(Context *context, const Resource *block);

/* descriptor.c */

/* The resource's OpVariable, which is declared on first use. */
IrInst *descriptor_global(Lowerer *l, Resource *resource);
/* The BufferView's variable, for the global of a writable buffer. It is made on first use. */
IrInst *descriptor_view(Lowerer *l, IrInst *buffer, const IrType *word);
void descriptor_make_coherent(Lowerer *l, IrInst *global);
IrInst *descriptor_constant(Lowerer *l, const SpecConstant *constant);

/* The image, sampler or acceleration structure of an object that states no format. */
const IrType *descriptor_opaque_type(Lowerer *l, const Type *object);
/* A pointer to the block of a buffer of this type, and one to the block of any counter. */
const IrType *descriptor_block_pointer(Lowerer *l, const Type *buffer);
const IrType *descriptor_counter_pointer(Lowerer *l);
