/* Capabilities and extensions open a module, so reading stops at the first of anything else. */
#include "report/needs.h"

#include "base/module_words.h"

#include <spirv/unified1/spirv.h>

static const struct {
    SpvCapability capability;
    char name[44], feature[56];
} features[] = {
#define FEATURE(name, feature) {SpvCapability##name, #name, feature},
#include "report/features.def"
#undef FEATURE
};

static Capability describe(Context *context, uint32_t number)
{
    for (uint32_t i = 0; i < COUNT_OF(features); i++) {
        if ((uint32_t)features[i].capability == number)
            return (Capability){features[i].name, features[i].feature};
    }
    return (Capability){string_format(context, "%u", number), NULL};
}

Needs module_needs(Context *context, const Words *words)
{
    Needs needs = {0};
    for (uint32_t at = MODULE_HEADER_WORDS; at < words->count;
         at += instruction_length(words->items + at)) {
        const uint32_t *instruction = words->items + at;
        uint32_t op = instruction_op(instruction);
        if (op == SpvOpCapability)
            VEC_PUSH(context, &needs.capabilities, describe(context, instruction[1]));
        else if (op == SpvOpExtension) /* every host that we build for is little-endian */
            VEC_PUSH(context, &needs.extensions, (const char *)(instruction + 1));
        else
            break;
    }
    return needs;
}
