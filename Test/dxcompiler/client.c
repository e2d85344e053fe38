/* Calls libdxcompiler as engines do: `client LIBRARY [passing | unloadable]`, in a folder that
 * shaders.py has filled. Each module must be the command's, which is in expected.spv. */

#include "../unit/check.h"
#include "com.h"

#include <fenv.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif
#ifndef _WIN32
#include <pthread.h>
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FLAGS L"-spirv", L"-I", L"inc", L"-fspv-debug=vulkan-with-source"
#define ARGUMENTS L"dir/ä🙂.hlsl", L"-T", L"ps_6_0", L"-E", L"shade", FLAGS, L"-D", L"GAIN=2"

static HRESULT (*create_instance)(const GUID *class, const GUID *id, Com **result);
static HRESULT (*create_with_heap)(void *heap, const GUID *class, const GUID *id, Com **result);
static DxcBuffer source, expected;

static DxcBuffer read_file(const char *path)
{
    enum { MOST = 1 << 16 };
    char *bytes = calloc(MOST, 1);
    FILE *file = fopen(path, "rb");
    size_t size = file && bytes ? fread(bytes, 1, MOST - 1, file) : 0;
    if (file)
        fclose(file);
    return (DxcBuffer){bytes, size, 0};
}

static Com *create(const GUID *class, const GUID *id)
{
    Com *object = NULL;
    if (create_instance(class, id, &object) != S_OK)
        abort();
    return object;
}

static void drop(Com *object)
{
    if (object)
        CALL(object, RELEASE);
}

/* Takes the blob. */
static int holds(Com *blob, const void *bytes, size_t size)
{
    int is_same = blob && CALL(blob, BLOB_SIZE) == size &&
                  memcmp((void *)CALL(blob, BLOB_POINTER), bytes, size) == 0;
    drop(blob);
    return is_same;
}

static HRESULT status_of(Com *result)
{
    HRESULT status = 1;
    CALL(result, GET_STATUS, &status);
    return status;
}

/* Takes the result. */
static int has_module(Com *result)
{
    Com *blob = NULL;
    int is_well = result && status_of(result) == S_OK && STATUS(result, GET_RESULT, &blob) == S_OK;
    drop(result); /* a blob outlives its result */
    return is_well && holds(blob, expected.bytes, expected.size);
}

static int says(Com *result, int kind, const char *part)
{
    Com *text = NULL;
    if (STATUS(result, GET_OUTPUT, kind, I_UTF8, &text, NULL) != S_OK)
        return 0;
    const char *string = (const char *)CALL(text, BLOB_STRING);
    int is_there = strstr(string, part) && CALL(text, BLOB_LENGTH) == strlen(string) &&
                   CALL(text, BLOB_SIZE) == strlen(string) + 1;
    drop(text);
    return is_there;
}

static Com *compile(Com *compiler, DxcBuffer text, Com *handler, const Wide *arguments,
                    size_t count)
{
    Com *result = NULL;
    return STATUS(compiler, COMPILE, &text, arguments, count, handler, I_RESULT, &result) == S_OK
               ? result
               : NULL;
}

#define COMPILE_WITH(compiler, text, handler, ...) \
    compile(compiler, text, handler, (Wide[]){__VA_ARGS__}, COUNT(((Wide[]){__VA_ARGS__})))

/* ---- Objects of the caller's own, which count their references ---- */

typedef struct {
    const Slot *slots;
    long references;
    Com *inner;               /* the handler that this one wraps, or the blob */
    wchar_t log[512];         /* the paths that it was asked for */
    long allocations, budget; /* of a heap */
} Own;

static HRESULT refuse_query(Own *self, const GUID *id, void **result)
{
    (void)self, (void)id;
    *result = NULL;
    return E_NOINTERFACE;
}

static unsigned long add_ref(Own *self)
{
    return (unsigned long)++self->references;
}

static unsigned long release(Own *self)
{
    return (unsigned long)--self->references;
}

#define OWN_UNKNOWN (Slot) refuse_query, (Slot)add_ref, (Slot)release

static const void *own_pointer(void)
{
    return source.bytes;
}

static size_t own_size(void)
{
    return source.size;
}

/* It says "not here" in each of the two ways. */
static HRESULT load_source(Own *self, Wide path, Com **blob)
{
    wcscat(wcscat(self->log, path), L" ");
    HRESULT status = STATUS(self->inner, LOAD_SOURCE, path, blob);
    return wcslen(path) % 2 ? S_OK : status;
}

static void *allocate(Own *self, size_t size)
{
    if (self->budget-- == 0)
        return NULL;
    self->allocations++;
    return malloc(size);
}

static void deallocate(Own *self, void *memory)
{
    self->allocations--;
    free(memory);
}

static const Slot blob_slots[] = {OWN_UNKNOWN, (Slot)own_pointer, (Slot)own_size};
static const Slot handler_slots[] = {OWN_UNKNOWN, (Slot)load_source};
static const Slot heap_slots[] = {OWN_UNKNOWN, (Slot)allocate, NULL, (Slot)deallocate};

static Com *compiler, *utils, *disk;

/* ---- The sequences of real callers ---- */

/* SDL_shadercross, Nabla and Vortice.Dxc. */
static void with_the_default_handler(void)
{
    Com *blob = NULL, *name = NULL, *object = NULL;
    CHECK(STATUS(utils, UTILS_COPY, source.bytes, source.size, UTF8, &blob) == S_OK);
    DxcBuffer text = {(void *)CALL(blob, BLOB_POINTER), CALL(blob, BLOB_SIZE), UTF8};
    CHECK(text.size == source.size + 1);
    Com *result = COMPILE_WITH(compiler, text, disk, ARGUMENTS);
    CHECK(STATUS(result, GET_OUTPUT, OUT_ERRORS, I_UTF8, &object, &name) == S_OK && !name);
    CHECK(CALL(object, BLOB_LENGTH) == 0 && !*(char *)CALL(object, BLOB_STRING) &&
          holds(object, "", 0));
    CHECK(STATUS(result, GET_OUTPUT, OUT_REFLECTION, I_BLOB, &object, NULL) == E_INVALIDARG);
    CHECK(!IS(result, HAS_OUTPUT, OUT_REFLECTION) && !IS(result, HAS_OUTPUT, 99));
    CHECK(NUMBER(result, OUTPUT_COUNT) == 3 && NUMBER(result, OUTPUT_AT, 1) == OUT_ERRORS);
    CHECK(STATUS(result, GET_OUTPUT, OUT_OBJECT, I_UTF8, &object, NULL) == E_NOINTERFACE);
    CHECK(STATUS(result, GET_OUTPUT, OUT_OBJECT, I_BLOB, &object, NULL) == S_OK);
    CHECK(holds(object, expected.bytes, expected.size));
    CHECK(has_module(result));
    drop(blob);
}

/* Wicked Engine. */
static void with_a_wrapped_handler(void)
{
    Com *version = NULL;
    uint32_t major = 0, minor = 0;
    CHECK(STATUS(compiler, QUERY, I_VERSION, &version) == S_OK);
    CHECK(STATUS(version, GET_VERSION, &major, &minor) == S_OK && major == 1 && minor == 9);
    drop(version);
    for (int i = 0; i < 3; i++) {
        Own handler = {.slots = handler_slots, .references = 1, .inner = disk};
        CHECK(has_module(COMPILE_WITH(compiler, source, (Com *)&handler, ARGUMENTS)));
        CHECK(wcscmp(handler.log, L"." SLASH "dir" SLASH "a.h ." SLASH "inc" SLASH "a.h ." SLASH
                                  "inc" SLASH ".." SLASH "b.h ") == 0);
        CHECK(handler.references == 1);
    }
}

/* The Vulkan Guide, and XenosRecomp. */
static void with_no_handler(void)
{
    Com *blob = NULL, *errors = NULL;
    uint32_t code_page = 0;
    CHECK(STATUS(utils, UTILS_LOAD, L"dir/none", &code_page, &blob) < 0 && !blob);
    CHECK(STATUS(utils, UTILS_LOAD, L"dir", &code_page, &blob) < 0 && !blob);
    CHECK(STATUS(utils, UTILS_LOAD, L"pipe", &code_page, &blob) < 0 && !blob);
    CHECK(STATUS(utils, UTILS_LOAD, L"dir/ä🙂.hlsl", &code_page, &blob) == S_OK);
    CHECK(holds(blob, source.bytes, source.size));

    Com *result = COMPILE_WITH(compiler, source, NULL, ARGUMENTS);
    CHECK(status_of(result) == E_FAIL && says(result, OUT_ERRORS, "dir/ä🙂.hlsl:1:10: error"));
    CHECK(STATUS(result, GET_ERRORS, &errors) == S_OK && CALL(errors, BLOB_SIZE) > 0);
    CHECK(STATUS(result, GET_RESULT, &blob) == S_OK && holds(blob, "", 0));
    drop(errors);
    drop(result);

    DxcBuffer plain = {"float4 f() : SV_Target { return x; }", 37, 0};
    result =
        COMPILE_WITH(compiler, plain, NULL, L"", L"-T ps_6_0", L"-HV 2021", L"-E f", L"-spirv");
    CHECK(IS(result, HAS_OUTPUT, OUT_ERRORS) && says(result, OUT_ERRORS, "hlsl.hlsl:1:33: error"));
    drop(result);
    result =
        COMPILE_WITH(compiler, plain, NULL, L"/Data/virtual.hlsl", L"/Tps_6_0", L"/Ef", L"-spirv");
    CHECK(says(result, OUT_ERRORS, "/Data/virtual.hlsl:1:33: error"));
    drop(result);
}

static Com *compile_old(Com *old, Com *text, Wide profile, Com *handler)
{
    Com *result = NULL;
    Wide flags[] = {FLAGS, L"-T", L"cs_6_0"};
    DxcDefine define = {L"GAIN", L"2"};
    CHECK(STATUS(old, OLD_COMPILE, text, L"dir/ä🙂.hlsl", L"shade", profile, flags, COUNT(flags),
                 &define, 1, handler, &result) == S_OK);
    return result;
}

/* DiligentCore and ShaderConductor. */
static void with_the_oldest_compiler(void)
{
    Com *old = create(CLSID_COMPILER, I_COMPILER), *library = create(CLSID_UTILS, I_LIBRARY);
    Com *validator = create(CLSID_VALIDATOR, I_VALIDATOR), *version = NULL, *text = NULL;
    drop(create(CLSID_CONTAINER, I_CONTAINER));
    CHECK(STATUS(validator, QUERY, I_VERSION, &version) == S_OK);
    CHECK(STATUS(library, LIBRARY_PIN, source.bytes, source.size, UTF8, &text) == S_OK);
    CHECK(CALL(text, BLOB_POINTER) == (Word)source.bytes);
    CHECK(has_module(compile_old(old, text, L"ps_6_0", disk)));

    Com *result = compile_old(old, text, L"ps_6_11", disk), *errors = NULL, *utf8 = NULL;
    CHECK(status_of(result) == E_INVALIDARG && STATUS(result, GET_ERRORS, &errors) == S_OK);
    CHECK(STATUS(library, LIBRARY_UTF8, errors, &utf8) == S_OK);
    CHECK(strstr((char *)CALL(utf8, BLOB_POINTER), "'ps_6_11' is not a profile"));
    CHECK(STATUS(validator, VALIDATE, text, 0, &result) == E_NOTIMPL);
    Com *all[] = {utf8, errors, result, text, version, validator, library, old};
    for (size_t i = 0; i < COUNT(all); i++)
        drop(all[i]);
}

/* hassle-rs. */
static void with_the_second_compiler(void)
{
    Com *old = create(CLSID_COMPILER, I_COMPILER_2), *result = NULL, *blob = utils;
    Own text = {.slots = blob_slots, .references = 1};
    Own handler = {.slots = handler_slots, .references = 1, .inner = disk};
    Wide flags[] = {FLAGS}, debug_name = L"";
    DxcDefine defines[] = {{L"GAIN", L"2"}, {L"BARE", NULL}};
    CHECK(STATUS(old, OLD_COMPILE_WITH_DEBUG, &text, L"dir/ä🙂.hlsl", L"shade", L"ps_6_0", flags,
                 COUNT(flags), defines, 1, &handler, &result, &debug_name, &blob) == S_OK);
    CHECK(has_module(result) && !debug_name && !blob);

    /* With no -spirv, which preprocessing does not need. */
    CHECK(STATUS(old, OLD_PREPROCESS, &text, L"dir/x.hlsl", flags + 1, 2, defines, 2, &handler,
                 &result) == S_OK);
    CHECK(NUMBER(result, PRIMARY_OUTPUT) == OUT_HLSL && says(result, OUT_HLSL, "is_dxil = 1"));
    BOOL is_known = 0;
    uint32_t code_page = 0;
    CHECK(STATUS(result, GET_ERRORS, &blob) == S_OK &&
          STATUS(blob, BLOB_ENCODING, &is_known, &code_page) == S_OK);
    CHECK(is_known && code_page == UTF8 && text.references == 1 && handler.references == 1);
    drop(blob);
    drop(result);
    drop(old);
}

/* ---- The rest of the contract ---- */

static void other_outputs(void)
{
    Com *result = COMPILE_WITH(compiler, source, disk, ARGUMENTS, L"-M"), *blob = NULL,
        *name = NULL;
    CHECK(NUMBER(result, PRIMARY_OUTPUT) == OUT_TEXT && says(result, OUT_TEXT, "inc/a.h"));
    drop(result);
    result = COMPILE_WITH(compiler, source, disk, ARGUMENTS, L"-Fo", L"é🙂.spv");
    CHECK(STATUS(result, GET_OUTPUT, OUT_OBJECT, I_BLOB, &blob, &name) == S_OK);
    CHECK(holds(name, L"é🙂.spv", sizeof L"é🙂.spv") &&
          holds(blob, expected.bytes, expected.size));
    drop(result);
    result = COMPILE_WITH(compiler, source, disk, ARGUMENTS, L"-Wbinding-clash");
    CHECK(status_of(result) == S_OK && says(result, OUT_ERRORS, "warning:"));
    drop(result);
    result = COMPILE_WITH(compiler, source, disk, ARGUMENTS, L"-nonsense");
    CHECK(status_of(result) == E_INVALIDARG && says(result, OUT_ERRORS, "unknown flag"));
    CHECK(STATUS(result, GET_RESULT, &blob) == S_OK && !blob);
    drop(result);
    CHECK(STATUS(compiler, DISASSEMBLE, &expected, I_RESULT, &result) == E_NOTIMPL);
    CHECK(STATUS(utils, UTILS_REFLECT, &expected, I_UNKNOWN, &result) == E_NOTIMPL);
    CHECK(create_instance(CLSID_LINKER, I_UNKNOWN, &result) < 0 && !result);
    CHECK(create_instance(CLSID_UTILS, I_COMPILER, &result) == E_NOINTERFACE && !result);
}

static void encodings(void)
{
    static const uint16_t marked[] = {0xFEFF, 'a', 0xE9, 0xD83D, 0xDE42, 0};
    Com *blob = NULL, *other = NULL, *wide = NULL;
    CHECK(STATUS(utils, UTILS_PIN, marked, sizeof marked, 0, &blob) == S_OK);
    CHECK(STATUS(utils, UTILS_UTF8, blob, &other) == S_OK &&
          holds(other, "aé🙂", sizeof "aé🙂"));
    CHECK(STATUS(utils, UTILS_WIDE, blob, &other) == S_OK &&
          holds(other, L"aé🙂", sizeof L"aé🙂"));
    CHECK(STATUS(utils, UTILS_SLICE, blob, 11, 2, &other) == E_INVALIDARG);
    CHECK(STATUS(utils, UTILS_SLICE, blob, 2, 4, &other) == S_OK);
    drop(blob);
    CHECK(holds(other, marked + 1, 4));

    CHECK(STATUS(utils, UTILS_PIN, source.bytes, source.size, UTF8, &blob) == S_OK);
    CHECK(STATUS(utils, UTILS_WIDE, blob, &wide) == S_OK);
    DxcBuffer text = {(void *)CALL(wide, BLOB_POINTER), CALL(wide, BLOB_SIZE), WIDE};
    CHECK(has_module(COMPILE_WITH(compiler, text, disk, ARGUMENTS)));
    drop(wide);
    drop(blob);
}

static DxcBuffer text_of(const char *text)
{
    return (DxcBuffer){text, strlen(text), UTF8};
}

/* Takes the results. */
static int have_one_module(Com *first, Com *second)
{
    Com *a = NULL, *b = NULL;
    int is_same = status_of(first) == S_OK && status_of(second) == S_OK &&
                  STATUS(first, GET_RESULT, &a) == S_OK && STATUS(second, GET_RESULT, &b) == S_OK &&
                  holds(b, (void *)CALL(a, BLOB_POINTER), CALL(a, BLOB_SIZE));
    drop(a);
    drop(first);
    drop(second);
    return is_same;
}

#define COMPILE_PIXEL(text, ...) COMPILE_WITH(compiler, text, NULL, L"-Tps_6_0", __VA_ARGS__)

static void an_empty_argument_is_a_value(void)
{
    DxcBuffer text = text_of("float2x3 m; float3 main() : SV_Target { return m[0] * GAIN; }");
    CHECK(
        have_one_module(COMPILE_PIXEL(text, L"-spirv", L"-I", L"", L"-DGAIN", L"-I", L"", L"-Zpr"),
                        COMPILE_PIXEL(text, L"-spirv", L"-DGAIN", L"-Zpr")));
    Com *result = COMPILE_WITH(compiler, text_of("[shader(\"vertex\")] void f() {}"), NULL, L"-E",
                               L"", L"-T", L"lib_6_3", L"-spirv");
    CHECK(status_of(result) == S_OK);
    drop(result);

    Com *old = create(CLSID_COMPILER, I_COMPILER);
    Own blob = {.slots = blob_slots, .references = 1};
    Wide flags[] = {FLAGS};
    DxcDefine defines[] = {{L"", NULL}, {L"GAIN", L"2"}};
    CHECK(STATUS(old, OLD_COMPILE, &blob, L"dir/ä🙂.hlsl", L"shade", L"ps_6_0", flags,
                 COUNT(flags), defines, COUNT(defines), disk, &result) == S_OK);
    CHECK(status_of(result) == S_OK);
    drop(result);
    drop(old);
}

static void paths_have_the_systems_separator(void)
{
    Own handler = {.slots = handler_slots, .references = 1, .inner = disk};
    drop(COMPILE_WITH(compiler, text_of("#include <x//y\\z.h>"), (Com *)&handler, L"-P", L"-I",
                      L"p\\q/r"));
    Wide first = L"." SLASH "p" SLASH "q" SLASH "r" SLASH "x" SLASH "y" SLASH "z.h ";
    CHECK(wcsncmp(handler.log, first, wcslen(first)) == 0);
}

/* Each constant is another under some mode, or raises an exception as it is folded. */
static Com *compile_constants(void)
{
    return COMPILE_PIXEL(text_of("float4 main() : SV_Target { float big = 3e38f, small = 2e-38f;\n"
                                 "return float4(0.1f, 2.0f / 3.0f, small / 8, big * big); }"),
                         L"-spirv");
}

static void the_callers_arithmetic_changes_nothing(void)
{
    static const int roundings[] = {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    for (size_t i = 0; i < COUNT(roundings); i++) {
        fesetround(roundings[i]);
        feclearexcept(FE_ALL_EXCEPT);
        Com *result = compile_constants();
        CHECK(fegetround() == roundings[i] && !fetestexcept(FE_ALL_EXCEPT));
        fesetround(FE_TONEAREST);
        CHECK(have_one_module(result, compile_constants()));
    }
#ifdef __SSE__
    enum { FLUSHES = 0x9FC0, TRAPS = 0 };
    static const unsigned modes[] = {FLUSHES, TRAPS};
    for (size_t i = 0; i < COUNT(modes); i++) {
        unsigned usual = _mm_getcsr();
        _mm_setcsr(modes[i]);
        Com *result = compile_constants();
        unsigned after = _mm_getcsr();
        _mm_setcsr(usual);
        CHECK(after == modes[i]);
        CHECK(have_one_module(result, compile_constants()));
    }
#endif
}

static void wide_text_on_request(void)
{
    static const wchar_t wrong[] = L"static int i = unheard;";
    const DxcBuffer sources[] = {{wrong, sizeof wrong, 0}, {"static int i = unheard;", 23, 0}};
    for (size_t i = 0; i < COUNT(sources); i++) {
        Com *result = COMPILE_PIXEL(sources[i], L"-spirv", L"-encoding", L"wide", L"é🙂.hlsl");
        Com *text = NULL;
        CHECK(STATUS(result, GET_OUTPUT, OUT_ERRORS, I_WIDE, &text, NULL) == S_OK);
        CHECK(text && wcsstr((Wide)CALL(text, BLOB_STRING), L"é🙂.hlsl:1:16: error"));
        drop(text);
        drop(result);
    }
    CHECK(has_module(COMPILE_WITH(compiler, source, disk, ARGUMENTS, L"-encoding", L"wide")));
}

static void texts_are_where_dxc_puts_them(void)
{
    Com *result = COMPILE_WITH(compiler, source, disk, ARGUMENTS, L"-M"), *errors = NULL;
    CHECK(says(result, OUT_TEXT, "dir/ä🙂.hlsl: "));
    drop(result);
    result = COMPILE_WITH(compiler, source, disk, ARGUMENTS, L"-M", L"-Fo", L"out.spv");
    CHECK(says(result, OUT_TEXT, "out.spv: "));
    drop(result);
    result = COMPILE_WITH(compiler, source, disk, ARGUMENTS, L"-Vi");
    CHECK(
        says(result, OUT_REMARKS, "Opening file [." SLASH "inc" SLASH "a.h], stack top [0]\nOpen"));
    CHECK(STATUS(result, GET_ERRORS, &errors) == S_OK && holds(errors, "", 0));
    drop(result);
    result = COMPILE_WITH(compiler, source, disk, ARGUMENTS, L"-Vi", L"-E", L"absent");
    CHECK(says(result, OUT_REMARKS, "a.h") && says(result, OUT_ERRORS, "absent") &&
          !says(result, OUT_ERRORS, "Opening"));
    drop(result);
}

static void the_version_has_a_string(void)
{
    Com *version = NULL;
    char *text = NULL;
    CHECK(STATUS(compiler, QUERY, I_VERSION_3, &version) == S_OK &&
          STATUS(version, GET_VERSION_STRING, &text) == S_OK && strstr(text, "1.9.") == text &&
          strstr(text, "hlspv"));
    CoTaskMemFree(text);
    drop(version);
}

static void a_blob_is_read_as_a_stream(void)
{
    enum { FROM_START, FROM_HERE, FROM_END };
    Com *blob = NULL, *stream = NULL, *same = NULL;
    CHECK(STATUS(utils, UTILS_COPY, "abcdef", 6, 0, &blob) == S_OK);
    CHECK(STATUS(utils, UTILS_STREAM, blob, &stream) == S_OK);
    drop(blob);
    if (!stream)
        return;
    char bytes[8] = "";
    unsigned long count = 0;
    uint64_t place = 0, facts[10] = {0};
    CHECK(STATUS(stream, STREAM_READ, bytes, 4, &count) == S_OK && count == 4);
    CHECK(STATUS(stream, STREAM_MOVE, -1, FROM_HERE, &place) == S_OK && place == 3);
    CHECK(STATUS(stream, STREAM_READ, bytes + 4, 4, &count) == S_FALSE && count == 3);
    CHECK(strcmp(bytes, "abcddef") == 0);
    CHECK(STATUS(stream, STREAM_MOVE, -7, FROM_END, NULL) < 0);
    CHECK(STATUS(stream, STREAM_MOVE, 7, FROM_START, NULL) < 0);
    CHECK(STATUS(stream, STREAM_STAT, facts, 1) == S_OK && facts[2] == 6);
    CHECK(STATUS(stream, STREAM_WRITE, "x", 1, NULL) < 0);
    CHECK(STATUS(stream, QUERY, I_STREAM, &same) == S_OK && NUMBER(same, RELEASE) == 1);
    drop(stream);
}

static void write_header(const char *text)
{
    FILE *file = fopen("Edited.h", "wb");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* Callers put text of their own before a blob's, where a mark would be an error. */
static void a_blob_of_utf8_has_no_mark(void)
{
    static const char marked[] = "\xEF\xBB\xBFxy";
    Own heap = {.slots = heap_slots, .references = 1, .budget = 1};
    uint32_t code_page = UTF8;
    Com *blob = NULL;
    write_header(marked);
    CHECK(STATUS(utils, UTILS_LOAD, L"Edited.h", &code_page, &blob) == S_OK &&
          holds(blob, "xy", 2));
    CHECK(STATUS(utils, UTILS_PIN, marked, 5, UTF8, &blob) == S_OK && holds(blob, "xy", 2));
    CHECK(STATUS(utils, UTILS_COPY, marked, 5, UTF8, &blob) == S_OK && holds(blob, "xy", 3));
    CHECK(STATUS(utils, UTILS_PIN, marked, 5, 0, &blob) == S_OK && holds(blob, marked, 5));
    void *moved = memcpy(allocate(&heap, 5), marked, 5);
    CHECK(STATUS(utils, UTILS_MOVE, moved, &heap, 5, UTF8, &blob) == S_OK && holds(blob, "xy", 2));
    CHECK(heap.allocations == 0);
}

/* As when an engine reloads a shader. The default handler finds a file in any letter case. */
static void edits_are_seen(void)
{
    static const char *const sources[] = {"#include \"Edited.h\"\n", "#include \"EDITED.H\"\n"};
    for (int i = 0; i < 8; i++) {
        write_header(i % 2 ? "static int i = odd_;" : "static int i = even;");
        DxcBuffer text = {sources[i / 4], strlen(sources[i / 4]), 0};
        Com *result = COMPILE_WITH(compiler, text, disk, L"-spirv", L"-Tps_6_0");
        CHECK(says(result, OUT_ERRORS, i % 2 ? "'odd_'" : "'even'"));
        drop(result);
    }
}

/* Fails the one allocation that the budget says. True if it got to the end without meeting that. */
static int survives(long budget)
{
    Own heap = {.slots = heap_slots, .references = 1, .budget = budget};
    Com *own_compiler = NULL, *own_utils = NULL, *handler = NULL, *list = NULL, *result = NULL;
    Wide flags[] = {FLAGS};
    DxcDefine define = {L"GAIN", L"2"};
    if (create_with_heap(&heap, CLSID_COMPILER, I_COMPILER_3, &own_compiler) == S_OK &&
        create_with_heap(&heap, CLSID_UTILS, I_UTILS, &own_utils) == S_OK &&
        STATUS(own_utils, UTILS_HANDLER, &handler) == S_OK &&
        STATUS(own_utils, UTILS_ARGUMENTS, L"dir/ä🙂.hlsl", L"shade", L"ps_6_0", flags,
               COUNT(flags), &define, 1, &list) == S_OK) {
        HRESULT status = STATUS(own_compiler, COMPILE, &source, CALL(list, GET_ARGUMENTS),
                                NUMBER(list, GET_COUNT), handler, I_RESULT, &result);
        CHECK(status == E_OUTOFMEMORY ? !result && heap.budget < 0 : has_module(result));
    }
    Com *all[] = {own_compiler, own_utils, handler, list};
    for (size_t i = 0; i < COUNT(all); i++)
        drop(all[i]);
    CHECK(heap.allocations == 0 && heap.references == 1);
    return heap.budget >= 0;
}

static void with_the_callers_heap(void)
{
    long budget = 0;
    while (!survives(budget))
        budget++;
    CHECK(budget > 20);

    Own heap = {.slots = heap_slots, .references = 1, .budget = 1};
    Com *blob = NULL;
    CHECK(STATUS(utils, UTILS_MOVE, memcpy(allocate(&heap, 2), "ab", 2), &heap, 2, 0, &blob) ==
          S_OK);
    CHECK(holds(blob, "ab", 2) && heap.allocations == 0 && heap.references == 1);
}

#ifndef _WIN32
static void *compile_often(void *passed)
{
    for (int i = 0; i < 20; i++) {
        CALL(compiler, ADD_REF);
        *(int *)passed += has_module(COMPILE_WITH(compiler, source, disk, ARGUMENTS));
        drop(compiler);
    }
    return NULL;
}

static void one_compiler_on_many_threads(void)
{
    pthread_t threads[6];
    int passed[COUNT(threads)] = {0};
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_create(&threads[i], NULL, compile_often, &passed[i]);
    for (size_t i = 0; i < COUNT(threads); i++)
        CHECK(pthread_join(threads[i], NULL) == 0 && passed[i] == 20);
}
#endif

static void dxil_is_refused(const char *why)
{
    Com *result =
        COMPILE_WITH(compiler, source, disk, L"-Tps_6_0", L"-Eshade", L"-Iinc", L"-DGAIN");
    CHECK(status_of(result) < 0 && says(result, OUT_ERRORS, why) &&
          !IS(result, HAS_OUTPUT, OUT_OBJECT));
    drop(result);
    CHECK(has_module(COMPILE_WITH(compiler, source, disk, ARGUMENTS)));
}

/* other_dxc.c answers with 1000 and the method's slot. */
static void dxil_is_passed_on(void)
{
    Com *old = create(CLSID_COMPILER, I_COMPILER_2), *linker = create(CLSID_LINKER, I_UNKNOWN);
    Com *validator = create(CLSID_VALIDATOR, I_VALIDATOR), *result = NULL;
    Own text = {.slots = blob_slots, .references = 1};
    Wide flags[] = {L"-Tps_6_0", L"-a-flag-of-a-later-DXC"};
    CHECK(STATUS(compiler, COMPILE, &source, flags, 2, disk, I_RESULT, &result) == 1003);
    CHECK(STATUS(compiler, DISASSEMBLE, &source, I_RESULT, &result) == 1004);
    CHECK(STATUS(old, OLD_COMPILE, &text, L"a", L"main", L"ps_6_0", 0, 0, 0, 0, disk, &result) ==
          1003);
    CHECK(STATUS(old, OLD_PREPROCESS, &text, L"a", 0, 0, 0, 0, disk, &result) == 1004);
    CHECK(STATUS(old, OLD_COMPILE_WITH_DEBUG, &text, L"a", L"main", L"ps_6_0", 0, 0, 0, 0, disk,
                 &result) == 1006);
    CHECK(STATUS(utils, UTILS_REFLECT, &source, I_UNKNOWN, &result) == 1013);
    CHECK(STATUS(validator, VALIDATE) == 1003 && linker);
    CHECK(has_module(COMPILE_WITH(compiler, source, disk, ARGUMENTS)));
    drop(old);
}

static void load_library(const char *path)
{
#ifdef _WIN32
    HMODULE library = LoadLibraryA(path);
    *(FARPROC *)&create_instance = GetProcAddress(library, "DxcCreateInstance");
    *(FARPROC *)&create_with_heap = GetProcAddress(library, "DxcCreateInstance2");
#else
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    *(void **)&create_instance = dlsym(library, "DxcCreateInstance");
    *(void **)&create_with_heap = dlsym(library, "DxcCreateInstance2");
#endif
}

int main(int count, char **arguments)
{
    load_library(arguments[1]);
    source = read_file("source.hlsl");
    expected = read_file("expected.spv");
    compiler = create(CLSID_COMPILER, I_COMPILER_3);
    utils = create(CLSID_UTILS, I_UTILS);
    CHECK(STATUS(utils, UTILS_HANDLER, &disk) == S_OK);
    if (count > 2 && strcmp(arguments[2], "passing") == 0) {
        dxil_is_passed_on();
    } else if (count > 2) {
        dxil_is_refused("cannot be loaded as DXC's library");
    } else {
        with_the_default_handler();
        with_a_wrapped_handler();
        with_no_handler();
        with_the_oldest_compiler();
        with_the_second_compiler();
        other_outputs();
        encodings();
        an_empty_argument_is_a_value();
        paths_have_the_systems_separator();
        wide_text_on_request();
        texts_are_where_dxc_puts_them();
        the_version_has_a_string();
        a_blob_is_read_as_a_stream();
        a_blob_of_utf8_has_no_mark();
        the_callers_arithmetic_changes_nothing();
        edits_are_seen();
        with_the_callers_heap();
        dxil_is_refused("ask for DXIL");
#ifndef _WIN32
        one_compiler_on_many_threads();
#endif
    }
    CHECK(NUMBER(disk, RELEASE) == 0 && NUMBER(utils, RELEASE) == 0 &&
          NUMBER(compiler, RELEASE) == 0);
    return check_status();
}
