/* The output streams of geometry shaders. A stream has no value in SPIR-V: it is a place that
 * remembers its parameter, and calls pass it on by reference. Append stores to that parameter's
 * varyings, and emits a vertex. */
#include "back/lower/stage/stage.h"

static IrInst *load_stream(Lowerer *l, const Place *place)
{
    return ir_refuse(&l->builder, lower_type(l, place->type), "a stream cannot be copied");
}

/* Its `data` is the EntryParameter. */
static const PlaceKind STREAM = {load_stream, NULL, NULL, NULL, NULL};

Place stream_place(const EntryParameter *parameter, const Type *type)
{
    return (Place){.kind = &STREAM, .type = type, .data = parameter, .is_shared = true};
}

/* The entry's parameter that a method is called on. Null after an error. */
static const EntryParameter *stream_of(Lowerer *l, const IntrinsicCall *call)
{
    if (call->places[0].kind == &STREAM)
        return call->places[0].data;
    diag_error(l->context, call->expr->loc,
               "this stream is not a parameter of the geometry shader");
    diag_help(l->context, "pass a stream from function to function as an 'inout' parameter");
    return NULL;
}

/* Emits `only` in a shader with one stream, since `numbered` needs the GeometryStreams
 * capability. */
static void emit_to(Lowerer *l, const EntryParameter *stream, SpvOp only, SpvOp numbered)
{
    if (l->entry->stream_count == 1)
        ir_emit(&l->builder, only, NULL, IR_NO_ARGS);
    else
        ir_emit(&l->builder, numbered, NULL, IR_ARGS(ir_uint(l->module, stream->stream)));
}

IrInst *lower_stream_append(Lowerer *l, const IntrinsicCall *call)
{
    const EntryParameter *stream = stream_of(l, call);
    if (stream) {
        varyings_store(l, stream->output, NULL, call->values[1]);
        emit_to(l, stream, SpvOpEmitVertex, SpvOpEmitStreamVertex);
    }
    return NULL;
}

IrInst *lower_stream_restart(Lowerer *l, const IntrinsicCall *call)
{
    const EntryParameter *stream = stream_of(l, call);
    if (stream)
        emit_to(l, stream, SpvOpEndPrimitive, SpvOpEndStreamPrimitive);
    return NULL;
}
