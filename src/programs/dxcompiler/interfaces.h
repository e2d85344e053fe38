/* The binary interface of DXC's library, in C. Callers keep including DXC's own dxcapi.h, so only
 * the order of each table and the sizes of its arguments have to agree with it. */
#pragma once

#include "base/common.h"

#include <wchar.h>

#ifdef _WIN32
#define METHOD __stdcall
typedef int32_t Boolean;
#else
#define METHOD
typedef bool Boolean;
#endif

/* A few methods are plain members of C++. On 32-bit Windows those take `this` in a register, which
 * C can do only by a convention that takes a second argument in another. */
#if defined(_WIN32) && (defined(__i386__) || defined(_M_IX86))
#define MEMBER __fastcall
#define MEMBER_SELF Interface *self, void *unused
#define MEMBER_OBJECT ((void)unused, self)
#else
#define MEMBER
#define MEMBER_SELF Interface *self
#define MEMBER_OBJECT self
#endif

/* An HRESULT, which is negative for a failure. */
typedef int32_t Status;

#define STATUS_OK ((Status)0)
#define STATUS_SHORT ((Status)1)
#define STATUS_NOT_IMPLEMENTED ((Status)0x80004001)
#define STATUS_NO_INTERFACE ((Status)0x80004002)
#define STATUS_NULL_POINTER ((Status)0x80004003)
#define STATUS_FAILED ((Status)0x80004005)
#define STATUS_NO_CLASS ((Status)0x80040154)
#define STATUS_NO_FILE ((Status)0x80070002)
#define STATUS_NO_MEMORY ((Status)0x8007000E)
#define STATUS_WRONG_ARGUMENT ((Status)0x80070057)

enum {
    CODE_PAGE_UNKNOWN = 0,
    CODE_PAGE_UTF16 = 1200,
    CODE_PAGE_UTF32 = 12000,
    CODE_PAGE_UTF8 = 65001,
    CODE_PAGE_WIDE = sizeof(wchar_t) == 2 ? CODE_PAGE_UTF16 : CODE_PAGE_UTF32,
};

/* DXC_OUT_KIND, as far as a compilation to SPIR-V has them. */
typedef enum {
    OUTPUT_NONE = 0,
    OUTPUT_OBJECT = 1,
    OUTPUT_ERRORS = 2,
    OUTPUT_HLSL = 6,
    OUTPUT_TEXT = 7,
    OUTPUT_REMARKS = 11,
    OUTPUT_KIND_COUNT
} OutputKind;

typedef struct {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} Guid;

typedef enum {
#define GUID(name, ...) name,
#include "programs/dxcompiler/guids.def"
#undef GUID
    GUID_COUNT
} GuidName;

typedef struct {
    const void *bytes;
    size_t size;
    uint32_t code_page;
} Buffer;

typedef const wchar_t *Wide;

typedef struct {
    Wide name, value;
} Define;

/* What a caller holds: a pointer to a table of methods. Which table, the context says. */
typedef union Interface Interface;

typedef struct {
    Status(METHOD *query)(Interface *self, const Guid *id, void **result);
    unsigned long(METHOD *retain)(Interface *self);
    unsigned long(METHOD *release)(Interface *self);
} UnknownMethods;

/* The start of IMalloc. */
typedef struct {
    UnknownMethods unknown;
    void *(METHOD *allocate)(Interface *self, size_t size);
    void *(METHOD *reallocate)(Interface *self, void *memory, size_t size);
    void(METHOD *deallocate)(Interface *self, void *memory);
} HeapMethods;

/* IDxcBlob has the first two, IDxcBlobEncoding three, and IDxcBlobUtf8 and IDxcBlobWide all. */
typedef struct {
    UnknownMethods unknown;
    const void *(METHOD *bytes)(Interface *self);
    size_t(METHOD *size)(Interface *self);
    Status(METHOD *encoding)(Interface *self, Boolean *is_known, uint32_t *code_page);
    const void *(METHOD *string)(Interface *self);
    size_t(METHOD *string_length)(Interface *self);
} BlobMethods;

typedef struct {
    UnknownMethods unknown;
    Status(METHOD *load)(Interface *self, Wide path, Interface **blob);
} IncludeHandlerMethods;

/* IDxcOperationResult has the first three, and IDxcResult all. */
typedef struct {
    UnknownMethods unknown;
    Status(METHOD *status)(Interface *self, Status *status);
    Status(METHOD *primary)(Interface *self, void **blob);
    Status(METHOD *errors)(Interface *self, void **blob);
    Boolean(METHOD *has_output)(Interface *self, uint32_t kind);
    Status(METHOD *output)(Interface *self, uint32_t kind, const Guid *id, void **blob,
                           void **name);
    uint32_t(MEMBER *output_count)(MEMBER_SELF);
    uint32_t(MEMBER *kind_at)(MEMBER_SELF, uint32_t index);
    uint32_t(MEMBER *primary_kind)(MEMBER_SELF);
} ResultMethods;

/* STATSTG. */
typedef struct {
    wchar_t *name;
    uint32_t kind;
    uint64_t size;
    uint32_t times[6], mode, locks;
    Guid class;
    uint32_t state, reserved;
} StreamFacts;

/* ISequentialStream has the first two, and IStream all. */
typedef struct {
    UnknownMethods unknown;
    Status(METHOD *read)(Interface *self, void *bytes, unsigned long size, unsigned long *count);
    Status(METHOD *write)(Interface *self, const void *bytes, unsigned long size,
                          const unsigned long *count);
    Status(METHOD *seek)(Interface *self, int64_t distance, uint32_t origin, uint64_t *position);
    Status(METHOD *resize)(Interface *self, uint64_t size);
    Status(METHOD *copy_to)(Interface *self, Interface *other, uint64_t size, const uint64_t *read,
                            const uint64_t *written);
    Status(METHOD *commit)(Interface *self, uint32_t flags);
    Status(METHOD *revert)(Interface *self);
    Status(METHOD *lock)(Interface *self, uint64_t offset, uint64_t size, uint32_t kind);
    Status(METHOD *unlock)(Interface *self, uint64_t offset, uint64_t size, uint32_t kind);
    Status(METHOD *describe)(Interface *self, StreamFacts *facts, uint32_t flags);
    Status(METHOD *duplicate)(Interface *self, void **stream);
} StreamMethods;

/* IDxcCompilerArgs. */
typedef struct {
    UnknownMethods unknown;
    const Wide *(METHOD *items)(Interface *self);
    uint32_t(METHOD *count)(Interface *self);
    Status(METHOD *add)(Interface *self, const Wide *arguments, uint32_t count);
    Status(METHOD *add_utf8)(Interface *self, const char *const *arguments, uint32_t count);
    Status(METHOD *add_defines)(Interface *self, const Define *defines, uint32_t count);
} ArgumentsMethods;

/* IDxcCompiler has the first three, and IDxcCompiler2 all. */
typedef struct {
    UnknownMethods unknown;
    Status(METHOD *compile)(Interface *self, Interface *source, Wide name, Wide entry, Wide profile,
                            const Wide *arguments, uint32_t count, const Define *defines,
                            uint32_t define_count, Interface *handler, void **result);
    Status(METHOD *preprocess)(Interface *self, Interface *source, Wide name, const Wide *arguments,
                               uint32_t count, const Define *defines, uint32_t define_count,
                               Interface *handler, void **result);
    Status(METHOD *disassemble)(Interface *self, Interface *code, void **text);
    Status(METHOD *compile_with_debug)(Interface *self, Interface *source, Wide name, Wide entry,
                                       Wide profile, const Wide *arguments, uint32_t count,
                                       const Define *defines, uint32_t define_count,
                                       Interface *handler, void **result, wchar_t **debug_name,
                                       void **debug_blob);
} Compiler2Methods;

typedef struct {
    UnknownMethods unknown;
    Status(METHOD *compile)(Interface *self, const Buffer *source, const Wide *arguments,
                            uint32_t count, Interface *handler, const Guid *id, void **result);
    Status(METHOD *disassemble)(Interface *self, const Buffer *code, const Guid *id, void **result);
} Compiler3Methods;

/* IDxcVersionInfo has the first two, and IDxcVersionInfo2 all. */
typedef struct {
    UnknownMethods unknown;
    Status(METHOD *version)(Interface *self, uint32_t *major, uint32_t *minor);
    Status(METHOD *flags)(Interface *self, uint32_t *flags);
    Status(METHOD *commit)(Interface *self, uint32_t *count, char **hash);
} VersionMethods;

typedef struct {
    UnknownMethods unknown;
    Status(METHOD *description)(Interface *self, char **text);
} Version3Methods;

typedef struct {
    UnknownMethods unknown;
    Status(METHOD *slice)(Interface *self, Interface *whole, uint32_t offset, uint32_t size,
                          Interface **blob);
    Status(METHOD *pin)(Interface *self, const void *bytes, uint32_t size, uint32_t code_page,
                        Interface **blob);
    Status(METHOD *adopt)(Interface *self, const void *bytes, Interface *heap, uint32_t size,
                          uint32_t code_page, Interface **blob);
    Status(METHOD *copy)(Interface *self, const void *bytes, uint32_t size, uint32_t code_page,
                         Interface **blob);
    Status(METHOD *load_file)(Interface *self, Wide path, const uint32_t *code_page,
                              Interface **blob);
    Status(METHOD *make_stream)(Interface *self, Interface *blob, Interface **stream);
    Status(METHOD *make_handler)(Interface *self, Interface **handler);
    Status(METHOD *as_utf8)(Interface *self, Interface *text, Interface **blob);
    Status(METHOD *as_wide)(Interface *self, Interface *text, Interface **blob);
    Status(METHOD *container_part)(Interface *self, const Buffer *code, uint32_t part, void **bytes,
                                   uint32_t *size);
    Status(METHOD *reflect)(Interface *self, const Buffer *code, const Guid *id, void **reflection);
    Status(METHOD *build_arguments)(Interface *self, Wide name, Wide entry, Wide profile,
                                    const Wide *arguments, uint32_t count, const Define *defines,
                                    uint32_t define_count, Interface **result);
    Status(METHOD *pdb_contents)(Interface *self, Interface *pdb, void **hash, void **container);
} UtilsMethods;

/* IDxcLibrary, the older form of IDxcUtils. */
typedef struct {
    UnknownMethods unknown;
    Status(METHOD *set_heap)(Interface *self, Interface *heap);
    Status(METHOD *slice)(Interface *self, Interface *whole, uint32_t offset, uint32_t size,
                          Interface **blob);
    Status(METHOD *load_file)(Interface *self, Wide path, const uint32_t *code_page,
                              Interface **blob);
    Status(METHOD *pin)(Interface *self, const void *bytes, uint32_t size, uint32_t code_page,
                        Interface **blob);
    Status(METHOD *copy)(Interface *self, const void *bytes, uint32_t size, uint32_t code_page,
                         Interface **blob);
    Status(METHOD *adopt)(Interface *self, const void *bytes, Interface *heap, uint32_t size,
                          uint32_t code_page, Interface **blob);
    Status(METHOD *make_handler)(Interface *self, Interface **handler);
    Status(METHOD *make_stream)(Interface *self, Interface *blob, Interface **stream);
    Status(METHOD *as_utf8)(Interface *self, Interface *text, Interface **blob);
    Status(METHOD *as_wide)(Interface *self, Interface *text, Interface **blob);
} LibraryMethods;

/* IDxcValidator has the first, and IDxcValidator2 both. */
typedef struct {
    UnknownMethods unknown;
    Status(METHOD *validate)(Interface *self, Interface *code, uint32_t flags, void **result);
    Status(METHOD *validate_with_debug)(Interface *self, Interface *code, uint32_t flags,
                                        const Buffer *debug, void **result);
} ValidatorMethods;

/* IDxcContainerReflection. */
typedef struct {
    UnknownMethods unknown;
    Status(METHOD *load)(Interface *self, Interface *container);
    Status(METHOD *part_count)(Interface *self, const uint32_t *count);
    Status(METHOD *part_kind)(Interface *self, uint32_t index, const uint32_t *kind);
    Status(METHOD *part_content)(Interface *self, uint32_t index, void **blob);
    Status(METHOD *find_part)(Interface *self, uint32_t kind, const uint32_t *index);
    Status(METHOD *reflect_part)(Interface *self, uint32_t index, const Guid *id,
                                 void **reflection);
} ContainerMethods;

union Interface {
    const UnknownMethods *unknown;
    const HeapMethods *heap;
    const BlobMethods *blob;
    const IncludeHandlerMethods *handler;
    const ArgumentsMethods *arguments;
    const Compiler2Methods *compiler2;
    const Compiler3Methods *compiler3;
    const UtilsMethods *utils;
};

typedef Status METHOD CreateInstance(const Guid *class_id, const Guid *id, void **result);
