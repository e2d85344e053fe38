/* Debug information about files and lines: OpSource and OpLine or, when it is rich, their
 * counterparts in NonSemantic.Shader.DebugInfo.100, which RenderDoc reads. */
#include "spirv/debug.h"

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

Id debug_put(Emitter *e, Section section, uint32_t instruction, uint32_t count, const Id *operands)
{
    uint32_t start = mark(e);
    Id id = new_id(e);
    push_words(e, WORDS(void_type_id(e), id, e->debug->set, instruction));
    push_words(e, count, operands);
    put(e, section, SpvOpExtInst, start);
    return id;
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

/* Null if it is not wanted, or if #line named a file that we never read. */
static const char *text_of(const Emitter *e, const Position *at)
{
    bool is_wanted = e->options->debug.source && at->source && !strcmp(at->path, at->source->path);
    return is_wanted ? at->source->bytes + at->source->line_starts.items[0] : NULL;
}

static void emit_source(Emitter *e, Id file, const char *text)
{
    uint32_t start = mark(e);
    push_words(e, WORDS(SpvSourceLanguageHLSL, e->options->shader_model * 10, file));
    size_t rest = text ? strlen(text) : 0;
    uint32_t op = SpvOpSource;
    do {
        size_t length = piece_length(text, rest);
        if (length) {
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

/* What a line names its file by: an OpString, or a DebugSource. */
static Id file_id(Emitter *e, const Position *at)
{
    struct Debug *debug = e->debug;
    const Name *path = name_of(e->context, at->path ? at->path : "");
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

/* Where the text goes into the module, lines have to count in that text, whatever #line says. */
static Position position_of(Emitter *e, Loc loc)
{
    Position at = source_position(e->context, loc);
    if (at.source && e->debug->is_rich && e->options->debug.source) {
        at.path = at.source->path;
        at.line = at.line_in_file;
    }
    return at;
}

static Position position_or_start(Emitter *e, Loc loc)
{
    const IrModule *module = e->module;
    if (!loc && module->functions.count)
        loc = module->functions.items[0]->loc;
    return position_of(e, loc);
}

DebugPosition debug_position(Emitter *e, Loc loc)
{
    Position at = position_or_start(e, loc);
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

void debug_begin(Emitter *e)
{
    const DebugOptions *wanted = &e->options->debug;
    bool has_files = wanted->files || wanted->lines || wanted->source || wanted->rich;
    if (wanted->rich || (!has_files && !wanted->strip_names))
        put_words(e, SECTION_SOURCES, SpvOpSource,
                  WORDS(SpvSourceLanguageHLSL, e->options->shader_model * 10));
    if (!has_files)
        return;
    e->debug = NEW(e->context, struct Debug);
    e->debug->is_rich = wanted->rich;
    if (wanted->rich) {
        begin_rich(e);
    } else {
        Position at = position_or_start(e, NO_LOC);
        file_id(e, &at);
    }
}

void debug_begin_block(Emitter *e)
{
    e->debug->path = NULL;
    e->debug->has_scope = false;
}

void debug_locate(Emitter *e, const IrInst *inst)
{
    struct Debug *debug = e->debug;
    if (!e->options->debug.lines && !debug->is_rich)
        return;
    if (debug->is_rich)
        debug_enter_scope(e, inst->scope);
    Position at = position_of(e, inst->loc);
    if (!at.source || (at.path == debug->path && at.line == debug->line))
        return;
    debug->path = at.path;
    debug->line = at.line;
    if (debug->is_rich) {
        DebugPosition ids = debug_position(e, inst->loc);
        debug_put(e, SECTION_CODE, DEBUG(DebugLine),
                  WORDS(ids.source, ids.line, ids.line, ids.column, ids.column));
    } else {
        put_words(e, SECTION_CODE, SpvOpLine, WORDS(file_id(e, &at), at.line, at.column));
    }
}
