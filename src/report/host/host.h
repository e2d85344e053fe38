/* --host-header: declarations for the application that loads a shader. Each buffer becomes a struct
 * with the same bytes, and each set, binding and location a constant. model.c and structs.c build
 * the model below, which c.c and rust.c print. Only the reserved names differ by language. */
#pragma once

#include "report/report.h"

typedef struct HostStruct HostStruct;

typedef struct {
    const char *name;
    const HostStruct *record; /* its struct type, or null if it holds numbers */
    ScalarFormat format;      /* of those numbers */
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
    /* The size is not a multiple of some member's alignment, so the host must pack the struct to
     * `alignment`. */
    bool is_packed;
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
    Map names;  /* the names that are taken at file scope */
    Map values; /* the constants so far, by name and value, so that none is repeated */
    Map known;  /* from a struct's name in the shader to its list of Variants */
    VEC(const Layout *) pointees; /* what buffer pointers point to, if it still needs a struct */
    Layouts *layouts;
    uint32_t member_count;
} Host;

/* model.c: fills the structs and the constants. */
void host_describe(Host *host, const Modules *modules);
/* Adds a constant such as ALBEDO_BINDING, for the subject "albedo" and `what` "BINDING", unless it
 * is already there with this value. */
void host_add_constant(Host *host, const char *subject, const char *what, uint32_t value);

/* structs.c: adds the struct of a buffer's contents, or of one element if they are an array. */
void host_add_buffer(Host *host, const char *name, const char *remark, const Layout *layout);

/* names.c */
/* Turns any text into an identifier: "lights[2].colour" gives `lights_2_colour`. */
const char *host_identifier(Context *context, const char *text);
const char *host_upper_case(Context *context, const char *text);
bool host_is_among(const char *word, const char *list);
/* The text as an identifier that is neither reserved nor in the scope, to which it is added. */
const char *host_claim_name(const Host *host, Map *scope, const char *text);

/* c.c: the prefix comes from the file's name, so that several headers can be included together. */
void host_write_c(Context *context, const Modules *modules, const char *stem, Text *text);
/* rust.c */
void host_write_rust(Context *context, const Modules *modules, Text *text);
