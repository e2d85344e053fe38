/* What the files that read an interface share. Nothing in the words is trusted: an operand or an id
 * that is not there reads as zero, and the work is bounded by the size of the module. */
#pragma once

#include "back/ir/grammar.h"
#include "back/ir/spirv.h"
#include "base/module_words.h"
#include "programs/cli/compare/interface/interface.h"

/* A name, a decoration, a mode or a group of decorations, for an id or for one of its members. */
typedef struct {
    uint32_t target, member;
    const uint32_t *instruction;
} Annotation;

#define NO_MEMBER UINT32_MAX

typedef struct {
    const uint32_t *first, *end; /* the instructions */
    HashMap definitions;     /* from an id to its instruction's distance from `first`, plus one */
    Annotation *annotations; /* sorted */
    size_t annotation_count;
    HashMap expanded; /* numbers each type, behind a pointer, that this variable has shown */
    uint64_t work_left;
    const char *problem;
} InterfaceReader;

static inline uint32_t word_at(const uint32_t *instruction, uint32_t index)
{
    return index < instruction_length(instruction) ? instruction[index] : 0;
}

/* ---- index.c ---- */

/* Sets the reader's problem if the words are not a module. */
void reader_start(InterfaceReader *reader, const uint32_t *words, size_t word_count);
void reader_free(InterfaceReader *reader);
/* Counts work. Returns false once there has been too much, or another problem. */
bool reader_spend(InterfaceReader *reader, uint64_t work);
/* An id that nothing defines is a problem, and gives an OpNop. */
const uint32_t *reader_definition(InterfaceReader *reader, uint32_t id);
/* The first annotation of the id's member, and then each next. Null after the last. */
const Annotation *annotation_first(InterfaceReader *reader, uint32_t id, uint32_t member);
const Annotation *annotation_next(InterfaceReader *reader, const Annotation *annotation);
/* Appends the string that starts at this word, and returns the index of the word after it. */
uint32_t add_literal(InterfaceReader *reader, String *text, const uint32_t *instruction,
                     uint32_t index);
/* Returns the name, to be freed. */
char *reader_name(InterfaceReader *reader, uint32_t id, uint32_t member);

/* ---- parts.c ---- */

/* Takes over the name. The result is valid until the parent gets another part. */
InterfacePart *part_add(InterfacePart *parent, const char *kind, char *name);
/* Takes over the value. A trait that is set again keeps both values. */
void part_set(InterfacePart *part, const char *trait, char *value);
void part_unset(InterfacePart *part, const char *trait);
/* Null if the part lacks it. */
const char *part_trait(const InterfacePart *part, const char *trait);

/* ---- annotations.c ---- */

/* Returns the specification's name for the value, or else its number, to be freed. */
char *enumerant_new(OperandKind kind, uint32_t value);
void add_constant(InterfaceReader *reader, String *text, uint32_t id);
/* Returns the default of a specialization constant, to be freed. */
char *default_value_new(InterfaceReader *reader, const uint32_t *constant);
/* Makes a trait of each decoration of the id's member, or each mode of a function. */
void describe_annotations(InterfaceReader *reader, InterfacePart *part, uint32_t id,
                          uint32_t member);

/* ---- types.c ---- */

/* Gives the part the traits and the members of the type. */
void describe_type(InterfaceReader *reader, InterfacePart *part, uint32_t type);

/* ---- uses.c ---- */

bool is_global_variable(const uint32_t *instruction);
/* Returns the global variables that the function names, or any that it calls, to be freed. */
uint32_t *variables_used(InterfaceReader *reader, uint32_t function, size_t *count);
