/* A host header for C11 and C++11. */
#include "report/host/host.h"

/* The names that a header cannot use: the keywords of C and C++, what its own includes or a
 * compiler may define, and the ordinary words that <windows.h>, Xlib and the C library define as
 * macros. */
static const char reserved[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t"
    " char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " restrict return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned"
    " using virtual void volatile wchar_t while xor xor_eq _Alignas _Alignof _Atomic _Bool _Complex"
    " _Generic _Noreturn _Static_assert _Thread_local NULL errno i386 linux unix int8_t uint8_t"
    " int16_t uint16_t int32_t uint32_t int64_t uint64_t INT8_MIN INT8_MAX UINT8_MAX INT16_MIN"
    " INT16_MAX UINT16_MAX INT32_MIN INT32_MAX UINT32_MAX INT64_MIN INT64_MAX UINT64_MAX SIZE_MAX"
    " near far small hyper interface pascal cdecl rad1 rad2 rad3 rad4 grp1 grp2 grp3 grp4 scr1 scr2"
    " scr3 scr4 Above Always Below Bool Complex Convex Expose False None Opposite Status Success"
    " True complex imaginary noreturn environ stdin stdout stderr ";

/* A 16-bit float is held as its bits. */
static const char *const number_types[FORMAT_COUNT] = {
    [FORMAT_I8] = "int8_t",    [FORMAT_U8] = "uint8_t",   [FORMAT_I16] = "int16_t",
    [FORMAT_U16] = "uint16_t", [FORMAT_I32] = "int32_t",  [FORMAT_U32] = "uint32_t",
    [FORMAT_I64] = "int64_t",  [FORMAT_U64] = "uint64_t", [FORMAT_F16] = "uint16_t",
    [FORMAT_F32] = "float",    [FORMAT_F64] = "double",
};

static void write_member(Text *text, const HostMember *member)
{
    if (member->record)
        text_format(text, "    struct %s %s", member->record->name, member->name);
    else
        text_format(text, "    %s %s", number_types[member->format], member->name);
    VEC_FOR (i, &member->lengths)
        text_format(text, "[%u]", member->lengths.items[i]);
    text_format(text, ";%s%s\n", member->remark ? " // " : "",
                member->remark ? member->remark : "");
}

static void write_struct(Text *text, const HostStruct *record)
{
    text_append_char(text, '\n');
    if (record->remark)
        text_format(text, "// %s.\n", record->remark);
    if (record->is_packed)
        text_format(text, "#pragma pack(push, %u)\n", record->alignment);
    text_format(text, "typedef struct %s {\n", record->name);
    VEC_FOR (i, &record->members)
        write_member(text, &record->members.items[i]);
    text_format(text, "} %s;\n%s", record->name, record->is_packed ? "#pragma pack(pop)\n" : "");

    text_format(text, "static_assert(sizeof(%s) == %u, \"as in the shader\");\n", record->name,
                record->size);
    VEC_FOR (i, &record->members) {
        const HostMember *member = &record->members.items[i];
        if (member->remark)
            text_format(text, "static_assert(offsetof(%s, %s) == %u, \"as in the shader\");\n",
                        record->name, member->name, member->offset);
    }
}

/* Any header may have a macro whose name is all in capitals, as <windows.h> has OPAQUE and IN. */
static Strings members_in_capitals(const Host *host)
{
    Strings names = {0};
    Map seen = {0};
    VEC_FOR (i, &host->structs) {
        const HostStruct *record = host->structs.items[i];
        VEC_FOR (j, &record->members) {
            const Name *name = name_of(host->context, record->members.items[j].name);
            if (name_is(name, host_upper_case(host->context, name->text)) && !map_get(&seen, name))
                VEC_PUSH(host->context, &names, name->text);
            map_put(host->context, &seen, name, name);
        }
    }
    return names;
}

/* Macros that could share a member's name are set aside while the structs are declared. */
static void write_structs(Text *text, const Host *host)
{
    Strings names = members_in_capitals(host);
    VEC_FOR (i, &names)
        text_format(text, "%s#pragma push_macro(\"%s\")\n#undef %s\n", i ? "" : "\n",
                    names.items[i], names.items[i]);
    VEC_FOR (i, &host->structs)
        write_struct(text, host->structs.items[i]);
    VEC_FOR (i, &names)
        text_format(text, "%s#pragma pop_macro(\"%s\")\n", i ? "" : "\n", names.items[i]);
}

void host_write_c(Context *context, const Modules *modules, const char *stem, Text *text)
{
    Host host = {.context = context,
                 .prefix = string_format(context, "%s_", host_identifier(context, stem)),
                 .reserved = reserved};
    host_describe(&host, modules);
    text_append(text, "// A shader's buffers and numbers, written by hlspv for C11 and C++11.\n"
                      "#pragma once\n\n"
                      "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n");
    VEC_FOR (i, &host.constants)
        text_format(text, "%s#define %s %uu\n", i ? "" : "\n", host.constants.items[i].name,
                    host.constants.items[i].value);
    write_structs(text, &host);
}
