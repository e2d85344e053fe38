/* A host header for Rust 1.77 and later, to be a module or to be included with `include!`. */
#include "report/host/host.h"

/* Keywords that can be used as raw identifiers, such as `r#type`. */
static const char keywords[] =
    " abstract as async await become box break const continue do dyn else enum extern false final"
    " fn for gen if impl in let loop macro match mod move mut override priv pub ref return static"
    " struct trait true try type typeof unsafe unsized use virtual where while yield ";

/* Keywords that cannot be raw identifiers, and the types that the header uses. */
static const char reserved[] = " _ Self crate self super f32 f64 i8 i16 i32 i64 u8 u16 u32 u64 ";

static const char *const number_types[FORMAT_COUNT] = {
    [FORMAT_I8] = "i8",   [FORMAT_U8] = "u8",   [FORMAT_I16] = "i16", [FORMAT_U16] = "u16",
    [FORMAT_I32] = "i32", [FORMAT_U32] = "u32", [FORMAT_I64] = "i64", [FORMAT_U64] = "u64",
    [FORMAT_F16] = "u16", [FORMAT_F32] = "f32", [FORMAT_F64] = "f64",
};

static const char *spelt(const Text *text, const char *name)
{
    return host_is_among(name, keywords) ? string_format(text->context, "r#%s", name) : name;
}

static void write_member(Text *text, const HostMember *member)
{
    text_format(text, "    pub %s: ", spelt(text, member->name));
    text_repeat(text, '[', member->lengths.count);
    text_append(text,
                member->record ? spelt(text, member->record->name) : number_types[member->format]);
    for (uint32_t i = member->lengths.count; i-- > 0;)
        text_format(text, "; %u]", member->lengths.items[i]);
    text_format(text, ",%s%s\n", member->remark ? " // " : "",
                member->remark ? member->remark : "");
}

static void write_assertions(Text *text, const HostStruct *record, const char *name)
{
    text_format(text, "const _: () = {\n    assert!(::core::mem::size_of::<%s>() == %u);\n", name,
                record->size);
    VEC_FOR (i, &record->members) {
        const HostMember *member = &record->members.items[i];
        if (member->remark)
            text_format(text, "    assert!(::core::mem::offset_of!(%s, %s) == %u);\n", name,
                        spelt(text, member->name), member->offset);
    }
    text_append(text, "};\n");
}

/* Default cannot be derived where an array has more than 32 elements. */
static void write_struct(Text *text, const HostStruct *record)
{
    const char *name = spelt(text, record->name);
    text_append_char(text, '\n');
    if (record->remark)
        text_format(text, "/// %s.\n", record->remark);
    text_append(text, "#[allow(dead_code, non_camel_case_types, non_snake_case)]\n"
                      "#[derive(Clone, Copy, Debug, PartialEq)]\n#[repr(C");
    if (record->is_packed)
        text_format(text, ", packed(%u)", record->alignment);
    text_format(text, ")]\npub struct %s {\n", name);
    VEC_FOR (i, &record->members)
        write_member(text, &record->members.items[i]);
    text_format(text,
                "}\nimpl ::core::default::Default for %s {\n    fn default() -> Self {\n"
                "        // SAFETY: it holds only numbers.\n"
                "        unsafe { ::core::mem::zeroed() }\n    }\n}\n",
                name);
    write_assertions(text, record, name);
}

void host_write_rust(Context *context, const Modules *modules, Text *text)
{
    Host host = {.context = context, .prefix = "", .reserved = reserved};
    host_describe(&host, modules);
    text_append(text, "// A shader's buffers and numbers, written by hlspv.\n");
    VEC_FOR (i, &host.constants)
        text_format(text, "%s#[allow(dead_code)]\npub const %s: u32 = %u;\n", i ? "" : "\n",
                    host.constants.items[i].name, host.constants.items[i].value);
    VEC_FOR (i, &host.structs)
        write_struct(text, host.structs.items[i]);
}
