/* Diagnostics in the Static Analysis Results Interchange Format, version 2.1.0. */
#include "report/diagnostics.h"

#include "base/diagnostic/column.h"
#include "base/uri.h"
#include "hlspv/hlspv.h"
#include "report/json.h"

static const char schema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

static void write_text(Json *json, const char *key, const char *text)
{
    json_open(json, key, '{');
    json_add_string(json, "text", text);
    json_close(json, '}');
}

/* Braces mark placeholders in a message, so those of the text are doubled. */
static void write_message(Json *json, const char *message)
{
    Text text = {.context = json->text->context};
    for (const char *c = message; *c; c++)
        text_repeat(&text, *c, *c == '{' || *c == '}' ? 2 : 1);
    write_text(json, "message", text_string(&text));
}

static void write_artifact(Json *json, const char *path)
{
    json_open(json, "artifactLocation", '{');
    json_add_string(json, "uri", uri_from_path(json->text->context, path));
    json_close(json, '}');
}

static void write_region(Json *json, const char *key, const Position *at, uint32_t end_column)
{
    json_open(json, key, '{');
    json_add_number(json, "startLine", MAX(at->line, 1));
    json_add_number(json, "startColumn", column_in_utf16(at, at->column) + 1);
    json_add_number(json, "endColumn", column_in_utf16(at, end_column) + 1);
    json_close(json, '}');
}

/* The command line, standard input and the built-in headers have names in angle brackets. */
static bool names_file(const char *path)
{
    return path[0] != '<';
}

/* SARIF's readers open the file of a physical location. Text that is in no file, such as the
 * command line, therefore gets a logical location. */
static void write_location(Json *json, Loc loc)
{
    Context *context = json->text->context;
    Position at = source_position(context, loc);
    if (at.source && names_file(at.path)) {
        json_open(json, "physicalLocation", '{');
        write_artifact(json, at.path);
        write_region(json, "region", &at, diag_end_column(&at));
        json_close(json, '}');
    } else if (at.source) {
        json_open(json, "logicalLocations", '[');
        json_open(json, NULL, '{');
        json_add_string(json, "name", string_format(context, "%s:%u", at.path, at.line));
        json_close(json, '}');
        json_close(json, ']');
    }
}

/* A tool can apply a fix only to a real file, and only if it counts the columns as we do. That is
 * certain in UTF-8, and in any encoding while the line is ASCII. */
static bool can_apply(Context *context, Fix fix)
{
    Position end = source_position(context, fix.end);
    return end.source && names_file(end.source->path) &&
           (column_follows_ascii(&end) || source_is_utf8(end.source));
}

/* An edit is made in the real file, whatever #line says. */
static void write_fix(Json *json, Fix fix)
{
    Position at = source_position(json->text->context, fix.first);
    at.line = at.line_in_file;
    json_open(json, "fixes", '[');
    json_open(json, NULL, '{');
    json_open(json, "artifactChanges", '[');
    json_open(json, NULL, '{');
    write_artifact(json, at.source->path);
    json_open(json, "replacements", '[');
    json_open(json, NULL, '{');
    write_region(json, "deletedRegion", &at, at.column + (fix.end - fix.first));
    write_text(json, "insertedContent", fix.text);
    for (const char *bracket = "}]}]}]"; *bracket; bracket++)
        json_close(json, *bracket);
}

/* Writes an error or a warning with its notes, and returns the diagnostic that follows them. */
static const Diagnostic *write_result(Json *json, const Diagnostic *first, const Diagnostic *end)
{
    json_open(json, NULL, '{');
    json_add_string(json, "ruleId", first->group ? first->group : "error");
    json_add_string(json, "level", severity_name(first->severity));
    write_message(json, first->message);
    if (first->loc) {
        json_open(json, "locations", '[');
        json_open(json, NULL, '{');
        write_location(json, first->loc);
        json_close(json, '}');
        json_close(json, ']');
    }
    if (first->fix.text && can_apply(json->text->context, first->fix))
        write_fix(json, first->fix);
    json_open(json, "relatedLocations", '[');
    const Diagnostic *note = first + 1;
    for (; note < end && diag_is_note(note); note++) {
        json_open(json, NULL, '{');
        json_add_number(json, "id", (uint32_t)(note - first));
        write_location(json, note->loc);
        write_message(json, note->message);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
    return note;
}

void diagnostics_sarif(Text *text, DiagnosticList diagnostics)
{
    Json json = {.text = text};
    json_open(&json, NULL, '{');
    json_add_string(&json, "$schema", schema);
    json_add_string(&json, "version", "2.1.0");
    json_open(&json, "runs", '[');
    json_open(&json, NULL, '{');
    json_open(&json, "tool", '{');
    json_open(&json, "driver", '{');
    json_add_string(&json, "name", "hlspv");
    json_add_string(&json, "version", HLSPV_VERSION);
    json_close(&json, '}');
    json_close(&json, '}');
    json_add_string(&json, "columnKind", "utf16CodeUnits");
    json_open(&json, "results", '[');
    for (uint32_t i = 0; i < diagnostics.count;) {
        const Diagnostic *items = diagnostics.items;
        i = (uint32_t)(write_result(&json, items + i, items + diagnostics.count) - items);
    }
    for (const char *bracket = "]}]}"; *bracket; bracket++)
        json_close(&json, *bracket);
}
