/* DXC's interface as a C caller declares it for itself: a method is a numbered slot of a table.
 * This shares nothing with the library's own declarations, so a mistake in either shows. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#ifdef _WIN32
#include <windows.h>
#define EXPORT __declspec(dllexport)
#define SLASH "\\"
#else
#include <dlfcn.h>
#define EXPORT
#define SLASH "/"
#define CoTaskMemFree free
typedef int32_t HRESULT;
typedef _Bool BOOL;
typedef struct {
    uint32_t Data1;
    uint16_t Data2, Data3;
    uint8_t Data4[8];
} GUID;
#define S_OK 0
#define S_FALSE 1
#define E_NOTIMPL ((HRESULT)0x80004001)
#define E_NOINTERFACE ((HRESULT)0x80004002)
#define E_FAIL ((HRESULT)0x80004005)
#define E_OUTOFMEMORY ((HRESULT)0x8007000E)
#define E_INVALIDARG ((HRESULT)0x80070057)
#endif

typedef void (*Slot)(void);
typedef const wchar_t *Wide;

typedef struct {
    const Slot *slots;
} Com;

typedef struct {
    const void *bytes;
    size_t size;
    uint32_t encoding;
} DxcBuffer;

typedef struct {
    Wide name, value;
} DxcDefine;

/* Every argument of every method is an integer or a pointer, so on a 64-bit system all can be
 * passed as words, and more of them than the method takes. */
typedef uintptr_t Word;
typedef Word Method(Com *, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

#define CALL_WITH(object, slot, a, b, c, d, e, f, g, h, i, j, k, l, ...)                     \
    ((Method *)(object)->slots[slot])(object, (Word)(a), (Word)(b), (Word)(c), (Word)(d),    \
                                      (Word)(e), (Word)(f), (Word)(g), (Word)(h), (Word)(i), \
                                      (Word)(j), (Word)(k), (Word)(l))
#define CALL(...) CALL_WITH(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define STATUS(...) ((HRESULT)CALL(__VA_ARGS__))
#define NUMBER(...) ((uint32_t)CALL(__VA_ARGS__))
#define IS(...) ((uint8_t)CALL(__VA_ARGS__) != 0)

enum { QUERY, ADD_REF, RELEASE };
enum { BLOB_POINTER = 3, BLOB_SIZE, BLOB_ENCODING, BLOB_STRING, BLOB_LENGTH };
enum {
    GET_STATUS = 3,
    GET_RESULT,
    GET_ERRORS,
    HAS_OUTPUT,
    GET_OUTPUT,
    OUTPUT_COUNT,
    OUTPUT_AT,
    PRIMARY_OUTPUT
};
enum { COMPILE = 3, DISASSEMBLE };
enum { OLD_COMPILE = 3, OLD_PREPROCESS, OLD_DISASSEMBLE, OLD_COMPILE_WITH_DEBUG };
enum {
    UTILS_SLICE = 3,
    UTILS_PIN,
    UTILS_MOVE,
    UTILS_COPY,
    UTILS_LOAD,
    UTILS_STREAM,
    UTILS_HANDLER,
    UTILS_UTF8,
    UTILS_WIDE,
    UTILS_PART,
    UTILS_REFLECT,
    UTILS_ARGUMENTS
};
enum { LIBRARY_PIN = 6, LIBRARY_COPY, LIBRARY_UTF8 = 11 };
enum { LOAD_SOURCE = 3, GET_VERSION = 3, VALIDATE = 3, GET_ARGUMENTS = 3, GET_COUNT };
enum { STREAM_READ = 3, STREAM_WRITE, STREAM_MOVE, STREAM_STAT = 12, GET_VERSION_STRING = 3 };
enum { OUT_OBJECT = 1, OUT_ERRORS, OUT_HLSL = 6, OUT_TEXT, OUT_REFLECTION, OUT_REMARKS = 11 };
enum { UTF8 = 65001, UTF16 = 1200, WIDE = sizeof(wchar_t) == 2 ? UTF16 : 12000 };

static inline GUID parse_guid(const char *text)
{
    uint8_t b[16];
    for (size_t i = 0; i < sizeof b; i++, text += 2) {
        text += *text == '-';
        b[i] = (uint8_t)strtoul((char[]){text[0], text[1], '\0'}, NULL, 16);
    }
    GUID guid = {(uint32_t)b[0] << 24 | b[1] << 16 | b[2] << 8 | b[3],
                 b[4] << 8 | b[5],
                 b[6] << 8 | b[7],
                 {0}};
    memcpy(guid.Data4, b + 8, sizeof guid.Data4);
    return guid;
}

#define ID(text) ((GUID[]){parse_guid(text)})

#define CLSID_COMPILER ID("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0")
#define CLSID_UTILS ID("6245d6af-66e0-48fd-80b4-4d271796748c")
#define CLSID_VALIDATOR ID("8ca3e215-f728-4cf3-8cdd-88af917587a1")
#define CLSID_CONTAINER ID("b9f54489-55b8-400c-ba3a-1675e4728b91")
#define CLSID_LINKER ID("ef6a8087-b0ea-4d56-9e45-d07e1a8b7806")
#define I_UNKNOWN ID("00000000-0000-0000-c000-000000000046")
#define I_BLOB ID("8ba5fb08-5195-40e2-ac58-0d989c3a0102")
#define I_UTF8 ID("3da636c9-ba71-4024-a301-30cbf125305b")
#define I_WIDE ID("a3f84eab-0faa-497e-a39c-ee6ed60b2d84")
#define I_STREAM ID("0000000c-0000-0000-c000-000000000046")
#define I_LIBRARY ID("e5204dc7-d18c-4c3c-bdfb-851673980fe7")
#define I_UTILS ID("4605c4cb-2019-492a-ada4-65f20bb7d67f")
#define I_RESULT ID("58346cda-dde7-4497-9461-6f87af5e0659")
#define I_COMPILER ID("8c210bf3-011f-4422-8d70-6f9acb8db617")
#define I_COMPILER_2 ID("a005a9d9-b8bb-4594-b5c9-0e633bec4d37")
#define I_COMPILER_3 ID("228b4687-5a6a-4730-900c-9702b2203f54")
#define I_VALIDATOR ID("a6e82bd2-1fd7-4826-9811-2857e797f49a")
#define I_CONTAINER ID("d2c21b26-8350-4bdc-976a-331ce6f4c54c")
#define I_VERSION ID("b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e")
#define I_VERSION_3 ID("5e13e843-9d25-473c-9ad2-03b2d0b44b1e")
