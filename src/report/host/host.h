/* The host's side of the mapping: each buffer as a struct with the same bytes, and the interface's
 * numbers as constants. The model is the same for every language, but for its names. */
#pragma once

#include "report/report.h"

typedef struct HostStruct HostStruct;

typedef struct {
    const char *name;
    const HostStruct *record; /* null for numbers */
    ScalarFormat format;      /* of those */
    Words lengths;            /* of its levels of array, outermost first */
    uint32_t offset, size;
    const char *remark; /* what it is in the shader; null for padding */
} HostMember;

/* Its members are in order of offset and leave no gap. */
struct HostStruct {
    const char *name, *remark;
    VEC(HostMember) members;
    uint32_t size;
    uint32_t alignment; /* as the host will align it */
    bool is_packed;     /* to that alignment, since its size is no multiple of a member's */
};

typedef struct {
    const char *name;
    uint32_t value;
} HostConstant;

typedef struct {
    Context *context;
    const char *prefix;        /* of every name outside a struct */
    const char *reserved;      /* the words that cannot be names, each between spaces */
    VEC(HostStruct *) structs; /* each after those that it holds */
    VEC(HostConstant) constants;
    Map names;  /* those outside structs that are taken */
    Map values; /* from a constant's name, before it was made unique, to its first value */
    Map known;  /* from a struct's name, likewise, to the variants that have been made of it */
    VEC(const Layout *) pointees; /* that buffer pointers lead to, and that still need a struct */
    Layouts *layouts;
    uint32_t member_count;
} Host;

/* model.c: fills the structs and the constants. */
void host_describe(Host *host, const Modules *modules);
/* Adds a constant named for a subject, unless it is there with this value. */
void host_add_constant(Host *host, const char *subject, const char *what, uint32_t value);

/* structs.c: adds the struct of a buffer's contents, or of one element if they are an array. */
void host_add_buffer(Host *host, const char *name, const char *remark, const Layout *layout);

/* names.c */
/* Letters, digits and underscores that stand for any text, and do not start with a digit. */
const char *host_identifier(Context *context, const char *text);
const char *host_upper_case(Context *context, const char *text);
bool host_is_among(const char *word, const char *list);
/* The text as an identifier that is neither reserved nor in the scope, to which it is added. */
const char *host_claim_name(const Host *host, Map *scope, const char *text);

/* c.c: the prefix comes from the file's name, so that several headers can be included together. */
void host_write_c(Context *context, const Modules *modules, const char *stem, Text *text);
/* rust.c */
void host_write_rust(Context *context, const Modules *modules, Text *text);
