/* A module as the runner knows it: what each id stands for, and its decorations.
 *
 * Nothing in a module is trusted. While one is loaded, whatever finds it at fault calls
 * load_refuse, which does not return, so the functions that take a RunLoader have no failing
 * result.
 */
#pragma once

#include "base/module_words.h"
#include "hlspv/run.h"
#include "runner/arithmetic/kernel.h"
#include "runner/pool.h"

#include <setjmp.h>
#include <spirv/unified1/spirv.h>

/* Values are measured in rows. A row holds 32 bits for each lane, so a scalar of 64 bits takes two.
 * A composite is its parts in order. A pointer is a scalar of 64 bits, an image or a sampler is a
 * handle of 32 (see machine.h), and a sampled image is an image's handle and then a sampler's. */
enum { MOST_ROWS = 1 << 22 };

typedef struct RunType {
    uint32_t op, id;       /* such as SpvOpTypeVector */
    const uint32_t *words; /* the instruction; an OpTypeImage has all of its 9 words */
    ValueShape shape;      /* of a scalar, vector, matrix or pointer; otherwise its `rows` is 0 */
    uint32_t rows;         /* MOST_ROWS if no register can hold it */
    uint32_t count;        /* of elements or members; zero for an array of no fixed length */
    /* Of a vector, matrix or array. A pointer's pointee, an image's sampled type, and a sampled
     * image's image. */
    const struct RunType *element;
    const struct RunType **members;
    const uint32_t *member_rows; /* the first row of each member */
    uint32_t storage;            /* of a pointer: SpvStorageClass */
    uint32_t depth;              /* of nesting */
} RunType;

/* The rows that hold a value in every wave. */
typedef struct {
    const RunType *type;
    uint32_t row;
} RunRegister;

#define NO_MEMBER UINT32_MAX

typedef struct RunDecoration {
    const struct RunDecoration *next;
    uint32_t member, decoration, value; /* the value is its first operand, or zero */
    const char *name; /* for an OpMemberName, whose decoration is SpvDecorationMax */
} RunDecoration;

typedef struct {
    const uint32_t *words; /* the instruction that defines it, or null */
    const RunType *type;   /* a value's type, or the type that the id is */
    const char *name;      /* by OpName, or the text of an OpString or OpExtInstImport; or null */
    const RunDecoration *decorations;
    const uint32_t *constant; /* once specialized: a word for each row, low words first; or null */
    const hlspv_run_type *layout;        /* of a type, once module_layout has been asked */
    const hlspv_run_type *source_layout; /* of a struct, once module_source_layout has been asked */
    bool is_type;
} RunId;

typedef struct {
    const uint32_t *words, *end; /* the lengths of the instructions tile the words */
    const uint32_t *functions;   /* the first OpFunction */
    RunId *ids;
    uint32_t bound;
    const uint32_t *entry_point; /* the OpEntryPoint that was chosen */
    uint32_t model;              /* SpvExecutionModel */
    bool preserves_denormals;
} RunModule;

enum { FAULT_MESSAGE_SIZE = 512 };

typedef struct {
    RunModule *module;
    RunPool *pool; /* the program's */
    const hlspv_specialization *constants;
    size_t constant_count;
    bool adds_noise;
    jmp_buf escape;
    hlspv_fault_kind kind;
    char message[FAULT_MESSAGE_SIZE];
} RunLoader;

/* ---- While loading ---- */

_Noreturn void load_refuse(RunLoader *loader, const char *format, ...) PRINTF_LIKE(2, 3);
/* Refuses the module as damaged, and names the instruction, unless the condition holds. */
void load_require(RunLoader *loader, const uint32_t *instruction, bool condition);
/* Zeroed memory that lives as long as the program. */
void *load_allocate(RunLoader *loader, uint64_t count, uint64_t size);
/* These check that the instruction has a word at `index`, and that the word is what is asked for.
 */
uint32_t load_word(RunLoader *loader, const uint32_t *instruction, uint32_t index);
RunId *load_id(RunLoader *loader, const uint32_t *instruction, uint32_t index);
const RunType *load_type(RunLoader *loader, const uint32_t *instruction, uint32_t index);
/* The value of an id that is a constant integer, or UINT32_MAX if it is greater. */
uint32_t load_integer(RunLoader *loader, const uint32_t *instruction, uint32_t index);
const char *load_string(RunLoader *loader, const uint32_t *instruction, uint32_t index);
/* How a type lies in memory: as it is decorated, or else packed. Null if it holds what is opaque.
 */
const hlspv_run_type *module_layout(RunLoader *loader, const RunType *type);
/* Whether the type is an array that holds the columns of one of the source's matrices. */
bool module_holds_columns(const RunModule *module, const RunType *type);
/* Lists the bit fields that a member holds, or else the member itself, and returns their count.
 * That is at most MOST_BIT_FIELDS, and at most one more than the semicolons in its name. */
enum { MOST_BIT_FIELDS = 64 };
uint32_t module_member_fields(RunLoader *loader, hlspv_run_member member, hlspv_run_member *fields);
/* The same bytes, with each bit field a member of its own, and each matrix that is stored as an
 * array of columns seen as one of rows. */
const hlspv_run_type *module_source_layout(RunLoader *loader, const RunType *type);

/* ---- At any time ---- */

/* Null if the id, or its member, has no such decoration. Any id may be asked about. */
const RunDecoration *module_decoration(const RunModule *module, uint32_t id, uint32_t member,
                                       uint32_t decoration);
/* The entry point's OpExecutionMode or OpExecutionModeId of that mode, or null. */
const uint32_t *module_execution_mode(const RunModule *module, uint32_t mode);
