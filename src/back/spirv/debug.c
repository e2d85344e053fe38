/* Debug information about files and lines: OpSource and OpLine or, when it is rich, their
 * counterparts in NonSemantic.Shader.DebugInfo.100, which RenderDoc reads. */
#include "back/spirv/debug.h"

#include <string.h>

/* A source's text is cut into pieces that fit an instruction. */
enum { LONGEST_PIECE = 4 * (MOST_INSTRUCTION_WORDS - 8) };

Id debug_lookup(const Map *map, const void *key)
{
    const Id *id = map_get(map, key);
    return id ? *id : 0;
}

Id debug_remember(Emitter *e, Map *map, const void *key, Id id)
{
    map_put(e->context, map, key, arena_copy(e->context, &id, sizeof id));
    return id;
}

Id debug_put(Emitter *e, ModuleSection section, uint32_t instruction, uint32_t count,
             const Id *operands)
{
    uint32_t start = mark(e);
    Id id = new_id(e);
    push_words(e, WORDS(void_type_id(e), id, e->debug->set, instruction));
    push_words(e, count, operands);
    put(e, section, SpvOpExtInst, start);
    return id;
}

Id debug_declaration(Emitter *e, uint32_t instruction, uint32_t count, const Id *operands)
{
    uint32_t start = mark(e);
    push_words(e, WORDS(void_type_id(e), 0, e->debug->set, instruction));
    push_words(e, count, operands);
    return put_interned(e, SECTION_DECLARATIONS, SpvOpExtInst, start, 1);
}

Id debug_name(Emitter *e, const Name *name)
{
    return name ? string_id(e, name->text, MIN(name->length, LONGEST_PIECE)) : string_id(e, "", 0);
}

/* The length of the next piece of a text, which does not end inside a UTF-8 character. */
static size_t piece_length(const char *text, size_t rest)
{
    size_t length = MIN(rest, LONGEST_PIECE);
    for (uint32_t i = 0; i < 3 && length < rest && (text[length] & 0xC0) == 0x80; i++)
        length--;
    return length;
}

/* A comment or an inactive region may hold a zero byte, which would end a SPIR-V string. */
static const char *without_zeros(Context *context, const char *bytes, size_t length)
{
    if (!memchr(bytes, 0, length))
        return bytes;
    char *text = arena_string(context, bytes, length);
    for (char *c = text; (c += strlen(c)) < text + length;)
        *c = ' ';
    return text;
}

static const char *file_name(const Emitter *e, const char *path)
{
    return options_file_name(e->options, path ? path : "");
}

/* The text of a file to embed. Null if none is wanted, or if #line named a file that was never
 * read. */
static const char *text_of(const Emitter *e, const Position *at)
{
    const Source *source = at->source;
    if (!e->options->debug.source || !source ||
        strcmp(file_name(e, at->path), file_name(e, source->path)) != 0)
        return NULL;
    uint32_t first = source->line_starts.items[0];
    return without_zeros(e->context, source->bytes + first, source->length - first);
}

static void emit_source(Emitter *e, Id file, const char *text)
{
    uint32_t start = mark(e);
    push_words(e, WORDS(SpvSourceLanguageHLSL, e->options->shader_model * 10, file));
    size_t rest = text ? strlen(text) : 0;
    uint32_t op = SpvOpSource;
    do {
        size_t length = piece_length(text, rest);
        if (text) {
            push_string(e, text, length);
            text += length;
            rest -= length;
        }
        put(e, SECTION_SOURCES, op, start);
        op = SpvOpSourceContinued;
    } while (rest);
}

static Id emit_rich_source(Emitter *e, Id file, const char *text)
{
    if (!text)
        return debug_put(e, SECTION_DECLARATIONS, DEBUG(DebugSource), WORDS(file));
    size_t rest = strlen(text);
    size_t length = piece_length(text, rest);
    Id id = debug_put(e, SECTION_DECLARATIONS, DEBUG(DebugSource),
                      WORDS(file, string_id(e, text, length)));
    while (rest > length) {
        text += length;
        rest -= length;
        length = piece_length(text, rest);
        debug_put(e, SECTION_DECLARATIONS, DEBUG(DebugSourceContinued),
                  WORDS(string_id(e, text, length)));
    }
    return id;
}

/* The id by which a line names its file: an OpString, or a DebugSource. */
static Id file_id(Emitter *e, const Position *at)
{
    struct Debug *debug = e->debug;
    const Name *path = name_of(e->context, file_name(e, at->path));
    Id id = debug_lookup(&debug->files, path);
    if (id)
        return id;
    id = debug_name(e, path);
    if (debug->is_rich)
        id = emit_rich_source(e, id, text_of(e, at));
    else
        emit_source(e, id, text_of(e, at));
    return debug_remember(e, &debug->files, path, id);
}

/* If an editor shows the source, or rich debug information embeds it, lines count in that text,
 * whatever #line says. */
static Position position_of(Emitter *e, Loc loc)
{
    Position at = source_position(e->context, loc);
    if (at.source && (e->is_traced || (e->debug->is_rich && e->options->debug.source))) {
        at.path = at.source->path;
        at.line = at.line_in_file;
    }
    return at;
}

DebugPosition debug_position(Emitter *e, Loc loc)
{
    Position at = position_of(e, loc ? loc : e->debug->start);
    DebugPosition position;
    position.source = file_id(e, &at);
    position.line = uint_id(e, at.line);
    position.column = uint_id(e, at.column);
    return position;
}

static void begin_rich(Emitter *e)
{
    enum { FORMAT_VERSION = 1, DWARF_VERSION = 4 };
    struct Debug *debug = e->debug;
    debug->set = import_id(e, "NonSemantic.Shader.DebugInfo.100");
    debug->scopes = NEW_ARRAY(e->context, Id, e->module->scopes.count);
    debug->inlined_at = NEW_ARRAY(e->context, Id, e->module->scopes.count);
    Id source = debug_position(e, NO_LOC).source;
    Id version = uint_id(e, FORMAT_VERSION);
    Id dwarf = uint_id(e, DWARF_VERSION);
    debug->unit = debug_put(e, SECTION_DECLARATIONS, DEBUG(DebugCompilationUnit),
                            WORDS(version, dwarf, source, uint_id(e, SpvSourceLanguageHLSL)));
}

static const Source *outermost(Emitter *e, const Source *source)
{
    while (source && source->included_at)
        source = source_at(e->context, source->included_at);
    return source;
}

/* The shader's own file. It need not be the first source: the predefined macros are one, and so are
 * the files of a pipeline's other stages. */
static const Source *main_source(Emitter *e)
{
    const IrModule *module = e->module;
    Loc loc = module->functions.count ? module->functions.items[0]->loc : NO_LOC;
    const Source *source = loc ? outermost(e, source_at(e->context, loc)) : NULL;
    for (uint32_t i = 0; i < e->context->sources.count && !(source && source_is_file(source)); i++)
        source = e->context->sources.items[i];
    return source;
}

/* Embeds every file that the shader read, even a header that gave no code, since a debugger such as
 * RenderDoc recompiles an edited shader from them. */
static void embed_files(Emitter *e, const Source *main)
{
    const char *locations = e->options->varyings.locations_path;
    VEC_FOR (i, &e->context->sources) {
        const Source *source = e->context->sources.items[i];
        const Source *root = outermost(e, source);
        bool is_used =
            root == main || !source_is_file(root) || (locations && !strcmp(root->path, locations));
        if (!is_used || !source_is_file(source))
            continue;
        Position at = source_position(e->context, source->start);
        at.path = source->path;
        file_id(e, &at);
    }
}

static void emit_process(Emitter *e, const char *text)
{
    uint32_t start = mark(e);
    push_string(e, text, piece_length(text, strlen(text)));
    put(e, SECTION_PROCESSES, SpvOpModuleProcessed, start);
}

static void emit_source_extension(Emitter *e, const char *name)
{
    uint32_t start = mark(e);
    push_string(e, name, strlen(name));
    put(e, SECTION_SOURCES, SpvOpSourceExtension, start);
}

void debug_begin(Emitter *e)
{
    if (e->options->keeps_faults)
        emit_source_extension(e, SPV_SOURCE_KEEPS_FAULTS);
    const DebugOptions *wanted = &e->options->debug;
    bool has_files = wanted->files || wanted->lines || wanted->source || wanted->rich;
    if (wanted->rich || (!has_files && !wanted->strip_names))
        put_words(e, SECTION_SOURCES, SpvOpSource,
                  WORDS(SpvSourceLanguageHLSL, e->options->shader_model * 10));
    const Source *main = has_files || wanted->tool ? main_source(e) : NULL;
    if (wanted->tool && e->options->spirv >= SPIRV_VERSION(1, 1))
        emit_process(e, string_format(e->context, "dxc-cl-option: %s%s", file_name(e, main->path),
                                      wanted->command_line));
    if (!has_files)
        return;

    e->debug = NEW(e->context, struct Debug);
    e->debug->is_rich = wanted->rich;
    e->debug->start = main->start;
    if (wanted->rich) {
        begin_rich(e);
    } else {
        Position at = position_of(e, main->start);
        file_id(e, &at);
    }
    if (wanted->source)
        embed_files(e, main);
}

void debug_begin_block(Emitter *e)
{
    e->debug->loc = NO_LOC;
    e->debug->has_scope = false;
}

/* The last column of what starts at a position: a word with any arguments, or an operator. */
static uint32_t last_column(const Position *at)
{
    const char *text = at->line_text;
    uint32_t first = at->column - 1, end = first;
    if (first >= at->line_length)
        return at->column;
    while (end < at->line_length && ascii_is_word(text[end]))
        end++;
    while (!ascii_is_word(text[first]) && end < at->line_length &&
           strchr("+-*/%&|^<>=!", text[end]))
        end++;
    for (uint32_t i = end, depth = 0;
         i < at->line_length && (depth || (i == end && text[i] == '(')); i++) {
        if (text[i] == '(')
            depth++;
        else if (text[i] == ')')
            depth--;
        if (!depth)
            return i + 1;
    }
    return MAX(end, at->column);
}

void debug_locate(Emitter *e, const IrInst *inst)
{
    struct Debug *debug = e->debug;
    if (debug->is_rich)
        debug_enter_scope(e, inst->scope);
    else if (!e->options->debug.lines)
        return;
    Loc loc = source_use(e->context, inst->loc);
    if (!loc || loc == debug->loc)
        return;
    debug->loc = loc;
    Position at = position_of(e, loc);
    if (debug->is_rich) {
        DebugPosition ids = debug_position(e, loc);
        debug_put(e, SECTION_CODE, DEBUG(DebugLine),
                  WORDS(ids.source, ids.line, ids.line, ids.column, uint_id(e, last_column(&at))));
    } else {
        put_words(e, SECTION_CODE, SpvOpLine, WORDS(file_id(e, &at), at.line, at.column));
    }
}
