/* Connects each Varying of the Interface with its variable in the IR. The variable tells the
 * Varying whether it is live, and the Varying later gives the variable its location and other
 * decorations. */
#include "back/lower/stage/stage.h"
#include "mapping/bind/bind.h"

void bind_varying_liveness(Lowerer *l)
{
    VEC_FOR (w, &l->stages->wrappers) {
        const Wrapper *wrapper = l->stages->wrappers.items[w];
        const VaryingList *varyings = &wrapper->origin->entry->varyings;
        VEC_FOR (i, varyings)
            varyings->items[i]->is_live = wrapper->variables[i]->flags & (IR_LIVE | IR_KEEP);
    }
}

static void decorate_number(Lowerer *l, IrInst *variable, SpvDecoration decoration, Number number)
{
    if (number.reason)
        ir_decorate_word(l->module, variable, decoration, number.value);
}

static void bind_varying(Lowerer *l, const Entry *entry, const Varying *varying, IrInst *variable)
{
    decorate_number(l, variable, SpvDecorationLocation, varying->location);
    decorate_number(l, variable, SpvDecorationComponent, varying->component);
    decorate_number(l, variable, SpvDecorationIndex, varying->blend_index);

    Qualifiers interpolation = varying->interpolation;
    decorate_if(l, variable, interpolation & QUALIFIER_NOINTERPOLATION, SpvDecorationFlat);
    decorate_if(l, variable, interpolation & QUALIFIER_NOPERSPECTIVE, SpvDecorationNoPerspective);
    decorate_if(l, variable, interpolation & QUALIFIER_CENTROID, SpvDecorationCentroid);
    decorate_if(l, variable, interpolation & QUALIFIER_SAMPLE, SpvDecorationSample);
    decorate_if(l, variable, varying->is_patch, SpvDecorationPatch);
    decorate_if(l, variable, varying->is_per_primitive, SpvDecorationPerPrimitiveEXT);
    decorate_if(l, variable, varying->is_per_vertex, SpvDecorationPerVertexKHR);

    if (entry->stream_count > 1 && varying_is_output(varying))
        ir_decorate_word(l->module, variable, SpvDecorationStream, varying->stream);
    if (varying->xfb_buffer.reason) {
        decorate_number(l, variable, SpvDecorationXfbBuffer, varying->xfb_buffer);
        ir_decorate_word(l->module, variable, SpvDecorationXfbStride,
                         entry->xfb_strides[varying->xfb_buffer.value]);
        decorate_number(l, variable, SpvDecorationOffset, varying->xfb_offset);
    }
}

void bind_varying_numbers(Lowerer *l)
{
    VEC_FOR (w, &l->stages->wrappers) {
        const Wrapper *wrapper = l->stages->wrappers.items[w];
        const Entry *entry = wrapper->origin->entry;
        VEC_FOR (i, &entry->varyings) {
            if (entry->varyings.items[i]->is_live)
                bind_varying(l, entry, entry->varyings.items[i], wrapper->variables[i]);
        }
    }
}
