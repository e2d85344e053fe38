/* The binary interface of DXC's library, in C. Callers keep including DXC's own dxcapi.h, so the
 * names here are free to differ. Only the order of each table of methods, and the sizes of the
 * arguments, have to agree with that header. */
#pragma once

#include "base/common.h"

#include <wchar.h>

#ifdef _WIN32
#define METHOD __stdcall
typedef int32_t ComBool;
#else
#define METHOD
typedef bool ComBool;
#endif

/* A few methods are plain C++ member functions, which on 32-bit Windows take `this` in ECX. C has
 * no such convention. __fastcall is the same but for a second argument in EDX, so these methods get
 * an unused one. */
#if defined(_WIN32) && (defined(__i386__) || defined(_M_IX86))
#define MEMBER __fastcall
#define MEMBER_SELF ComInterface *self, void *unused
#define MEMBER_OBJECT ((void)unused, self)
#else
#define MEMBER
#define MEMBER_SELF ComInterface *self
#define MEMBER_OBJECT self
#endif

/* An HRESULT, which is negative for a failure. */
typedef int32_t HResult;

#define STATUS_OK ((HResult)0)
#define STATUS_FALSE ((HResult)1)
#define STATUS_NOT_IMPLEMENTED ((HResult)0x80004001)
#define STATUS_NO_INTERFACE ((HResult)0x80004002)
#define STATUS_NULL_POINTER ((HResult)0x80004003)
#define STATUS_FAILED ((HResult)0x80004005)
#define STATUS_NO_CLASS ((HResult)0x80040154)
#define STATUS_NO_FILE ((HResult)0x80070002)
#define STATUS_NO_MEMORY ((HResult)0x8007000E)
#define STATUS_INVALID_ARGUMENT ((HResult)0x80070057)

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
} GuidKind;

typedef struct {
    const void *bytes;
    size_t size;
    uint32_t code_page;
} DxcBuffer;

typedef const wchar_t *WideString;

typedef struct {
    WideString name, value;
} DxcDefine;

/* An interface pointer points to this, which points to a table of methods. The code that holds one
 * knows which member of the union applies. */
typedef union ComInterface ComInterface;

typedef struct {
    HResult(METHOD *query)(ComInterface *self, const Guid *id, void **result);
    unsigned long(METHOD *retain)(ComInterface *self);
    unsigned long(METHOD *release)(ComInterface *self);
} UnknownMethods;

/* The start of IMalloc. */
typedef struct {
    UnknownMethods unknown;
    void *(METHOD *allocate)(ComInterface *self, size_t size);
    void *(METHOD *reallocate)(ComInterface *self, void *memory, size_t size);
    void(METHOD *deallocate)(ComInterface *self, void *memory);
} HeapMethods;

/* IDxcBlob has the first two, IDxcBlobEncoding three, and IDxcBlobUtf8 and IDxcBlobWide all. */
typedef struct {
    UnknownMethods unknown;
    const void *(METHOD *bytes)(ComInterface *self);
    size_t(METHOD *size)(ComInterface *self);
    HResult(METHOD *encoding)(ComInterface *self, ComBool *is_known, uint32_t *code_page);
    const void *(METHOD *string)(ComInterface *self);
    size_t(METHOD *string_length)(ComInterface *self);
} BlobMethods;

typedef struct {
    UnknownMethods unknown;
    HResult(METHOD *load)(ComInterface *self, WideString path, ComInterface **blob);
} IncludeHandlerMethods;

/* IDxcOperationResult has the first three, and IDxcResult all. */
typedef struct {
    UnknownMethods unknown;
    HResult(METHOD *status)(ComInterface *self, HResult *status);
    HResult(METHOD *primary)(ComInterface *self, void **blob);
    HResult(METHOD *errors)(ComInterface *self, void **blob);
    ComBool(METHOD *has_output)(ComInterface *self, uint32_t kind);
    HResult(METHOD *output)(ComInterface *self, uint32_t kind, const Guid *id, void **blob,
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
    HResult(METHOD *read)(ComInterface *self, void *bytes, unsigned long size,
                          unsigned long *count);
    HResult(METHOD *write)(ComInterface *self, const void *bytes, unsigned long size,
                           const unsigned long *count);
    HResult(METHOD *seek)(ComInterface *self, int64_t distance, uint32_t origin,
                          uint64_t *position);
    HResult(METHOD *resize)(ComInterface *self, uint64_t size);
    HResult(METHOD *copy_to)(ComInterface *self, ComInterface *other, uint64_t size,
                             const uint64_t *read, const uint64_t *written);
    HResult(METHOD *commit)(ComInterface *self, uint32_t flags);
    HResult(METHOD *revert)(ComInterface *self);
    HResult(METHOD *lock)(ComInterface *self, uint64_t offset, uint64_t size, uint32_t kind);
    HResult(METHOD *unlock)(ComInterface *self, uint64_t offset, uint64_t size, uint32_t kind);
    HResult(METHOD *describe)(ComInterface *self, StreamFacts *facts, uint32_t flags);
    HResult(METHOD *duplicate)(ComInterface *self, void **stream);
} StreamMethods;

/* IDxcCompilerArgs. */
typedef struct {
    UnknownMethods unknown;
    const WideString *(METHOD *items)(ComInterface *self);
    uint32_t(METHOD *count)(ComInterface *self);
    HResult(METHOD *add)(ComInterface *self, const WideString *arguments, uint32_t count);
    HResult(METHOD *add_utf8)(ComInterface *self, const char *const *arguments, uint32_t count);
    HResult(METHOD *add_defines)(ComInterface *self, const DxcDefine *defines, uint32_t count);
} ArgumentsMethods;

/* IDxcCompiler has the first three, and IDxcCompiler2 all. */
typedef struct {
    UnknownMethods unknown;
    HResult(METHOD *compile)(ComInterface *self, ComInterface *source, WideString name,
                             WideString entry, WideString profile, const WideString *arguments,
                             uint32_t count, const DxcDefine *defines, uint32_t define_count,
                             ComInterface *handler, void **result);
    HResult(METHOD *preprocess)(ComInterface *self, ComInterface *source, WideString name,
                                const WideString *arguments, uint32_t count,
                                const DxcDefine *defines, uint32_t define_count,
                                ComInterface *handler, void **result);
    HResult(METHOD *disassemble)(ComInterface *self, ComInterface *code, void **text);
    HResult(METHOD *compile_with_debug)(ComInterface *self, ComInterface *source, WideString name,
                                        WideString entry, WideString profile,
                                        const WideString *arguments, uint32_t count,
                                        const DxcDefine *defines, uint32_t define_count,
                                        ComInterface *handler, void **result, wchar_t **debug_name,
                                        void **debug_blob);
} Compiler2Methods;

typedef struct {
    UnknownMethods unknown;
    HResult(METHOD *compile)(ComInterface *self, const DxcBuffer *source,
                             const WideString *arguments, uint32_t count, ComInterface *handler,
                             const Guid *id, void **result);
    HResult(METHOD *disassemble)(ComInterface *self, const DxcBuffer *code, const Guid *id,
                                 void **result);
} Compiler3Methods;

/* IDxcVersionInfo has the first two, and IDxcVersionInfo2 all. */
typedef struct {
    UnknownMethods unknown;
    HResult(METHOD *version)(ComInterface *self, uint32_t *major, uint32_t *minor);
    HResult(METHOD *flags)(ComInterface *self, uint32_t *flags);
    HResult(METHOD *commit)(ComInterface *self, uint32_t *count, char **hash);
} VersionMethods;

typedef struct {
    UnknownMethods unknown;
    HResult(METHOD *description)(ComInterface *self, char **text);
} Version3Methods;

typedef struct {
    UnknownMethods unknown;
    HResult(METHOD *slice)(ComInterface *self, ComInterface *whole, uint32_t offset, uint32_t size,
                           ComInterface **blob);
    HResult(METHOD *pin)(ComInterface *self, const void *bytes, uint32_t size, uint32_t code_page,
                         ComInterface **blob);
    HResult(METHOD *adopt)(ComInterface *self, const void *bytes, ComInterface *heap, uint32_t size,
                           uint32_t code_page, ComInterface **blob);
    HResult(METHOD *copy)(ComInterface *self, const void *bytes, uint32_t size, uint32_t code_page,
                          ComInterface **blob);
    HResult(METHOD *load_file)(ComInterface *self, WideString path, const uint32_t *code_page,
                               ComInterface **blob);
    HResult(METHOD *make_stream)(ComInterface *self, ComInterface *blob, ComInterface **stream);
    HResult(METHOD *make_handler)(ComInterface *self, ComInterface **handler);
    HResult(METHOD *as_utf8)(ComInterface *self, ComInterface *text, ComInterface **blob);
    HResult(METHOD *as_wide)(ComInterface *self, ComInterface *text, ComInterface **blob);
    HResult(METHOD *container_part)(ComInterface *self, const DxcBuffer *code, uint32_t part,
                                    void **bytes, uint32_t *size);
    HResult(METHOD *reflect)(ComInterface *self, const DxcBuffer *code, const Guid *id,
                             void **reflection);
    HResult(METHOD *build_arguments)(ComInterface *self, WideString name, WideString entry,
                                     WideString profile, const WideString *arguments,
                                     uint32_t count, const DxcDefine *defines,
                                     uint32_t define_count, ComInterface **result);
    HResult(METHOD *pdb_contents)(ComInterface *self, ComInterface *pdb, void **hash,
                                  void **container);
} UtilsMethods;

/* IDxcLibrary, the older form of IDxcUtils. */
typedef struct {
    UnknownMethods unknown;
    HResult(METHOD *set_heap)(ComInterface *self, ComInterface *heap);
    HResult(METHOD *slice)(ComInterface *self, ComInterface *whole, uint32_t offset, uint32_t size,
                           ComInterface **blob);
    HResult(METHOD *load_file)(ComInterface *self, WideString path, const uint32_t *code_page,
                               ComInterface **blob);
    HResult(METHOD *pin)(ComInterface *self, const void *bytes, uint32_t size, uint32_t code_page,
                         ComInterface **blob);
    HResult(METHOD *copy)(ComInterface *self, const void *bytes, uint32_t size, uint32_t code_page,
                          ComInterface **blob);
    HResult(METHOD *adopt)(ComInterface *self, const void *bytes, ComInterface *heap, uint32_t size,
                           uint32_t code_page, ComInterface **blob);
    HResult(METHOD *make_handler)(ComInterface *self, ComInterface **handler);
    HResult(METHOD *make_stream)(ComInterface *self, ComInterface *blob, ComInterface **stream);
    HResult(METHOD *as_utf8)(ComInterface *self, ComInterface *text, ComInterface **blob);
    HResult(METHOD *as_wide)(ComInterface *self, ComInterface *text, ComInterface **blob);
} LibraryMethods;

/* IDxcValidator has the first, and IDxcValidator2 both. */
typedef struct {
    UnknownMethods unknown;
    HResult(METHOD *validate)(ComInterface *self, ComInterface *code, uint32_t flags,
                              void **result);
    HResult(METHOD *validate_with_debug)(ComInterface *self, ComInterface *code, uint32_t flags,
                                         const DxcBuffer *debug, void **result);
} ValidatorMethods;

/* IDxcContainerReflection. */
typedef struct {
    UnknownMethods unknown;
    HResult(METHOD *load)(ComInterface *self, ComInterface *container);
    HResult(METHOD *part_count)(ComInterface *self, const uint32_t *count);
    HResult(METHOD *part_kind)(ComInterface *self, uint32_t index, const uint32_t *kind);
    HResult(METHOD *part_content)(ComInterface *self, uint32_t index, void **blob);
    HResult(METHOD *find_part)(ComInterface *self, uint32_t kind, const uint32_t *index);
    HResult(METHOD *reflect_part)(ComInterface *self, uint32_t index, const Guid *id,
                                  void **reflection);
} ContainerMethods;

union ComInterface {
    const UnknownMethods *unknown;
    const HeapMethods *heap;
    const BlobMethods *blob;
    const IncludeHandlerMethods *handler;
    const ArgumentsMethods *arguments;
    const Compiler2Methods *compiler2;
    const Compiler3Methods *compiler3;
    const UtilsMethods *utils;
};

typedef HResult METHOD CreateInstance(const Guid *class_id, const Guid *id, void **result);
