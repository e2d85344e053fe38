/* The table of stages. */
#include "base/language/stage.h"

static const StageInfo stages[] = {
#define IS(trait) STAGE_##trait
#define STAGE(id, name, profile, extension, glslc, since, number, model, input, output, traits) \
    {name, profile, extension, glslc, since, number, traits},
#include "base/language/stages.def"
};

const StageInfo *stage_info(Stage stage)
{
    return &stages[stage];
}

const char *stage_name(Stage stage)
{
    return stages[stage].name;
}

bool stage_is(Stage stage, StageTrait trait)
{
    return stages[stage].traits & trait;
}
