/* Writes diagnostics in hlspv's own JSON format, for -fdiagnostics-format=json. */
#include "report/diagnostics.h"

#include "report/json.h"

static void write_range(Json *json, const char *path, uint32_t line, uint32_t column, uint32_t end)
{
    json_add_string(json, "file", path);
    json_add_number(json, "line", line);
    json_add_number(json, "column", column);
    json_add_number(json, "endLine", line);
    json_add_number(json, "endColumn", end);
}

static void write_common(Json *json, const Diagnostic *diagnostic)
{
    Position at = source_position(json->text->context, diagnostic->loc);
    json_add_string(json, "severity", severity_name(diagnostic->severity));
    json_add_string(json, "message", diagnostic->message);
    if (diagnostic->group)
        json_add_string(json, "group", diagnostic->group);
    if (at.source)
        write_range(json, at.path, at.line, at.column, diag_end_column(&at));
}

/* An edit is made in the real file, whatever #line says. */
static void write_fixes(Json *json, Fix fix)
{
    json_open(json, "fixes", '[');
    if (fix.text) {
        Position at = source_position(json->text->context, fix.first);
        json_open(json, NULL, '{');
        write_range(json, at.source->path, at.line_in_file, at.column,
                    at.column + (fix.end - fix.first));
        json_add_string(json, "replacement", fix.text);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void diagnostics_json(Text *text, DiagnosticList diagnostics)
{
    Json json = {.text = text};
    json_open(&json, NULL, '[');
    for (uint32_t i = 0; i < diagnostics.count;) {
        json_open(&json, NULL, '{');
        write_common(&json, &diagnostics.items[i]);
        write_fixes(&json, diagnostics.items[i].fix);
        json_open(&json, "notes", '[');
        while (++i < diagnostics.count && diag_is_note(&diagnostics.items[i])) {
            json_open(&json, NULL, '{');
            write_common(&json, &diagnostics.items[i]);
            json_close(&json, '}');
        }
        json_close(&json, ']');
        json_close(&json, '}');
    }
    json_close(&json, ']');
}
