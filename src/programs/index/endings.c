/* Tells shaders and their headers from other files by the ends of their names. */
#include "programs/index/index.h"

#include "base/path.h"

#include <string.h>

static const struct {
    const char *ending;
    SourceKind kind;
} endings[] = {
    {".hlsl", SOURCE_SHADER},       {".fx", SOURCE_SHADER},         {".usf", SOURCE_SHADER},
    {".compute", SOURCE_SHADER},    {".raytrace", SOURCE_SHADER},   {".vert", SOURCE_SHADER},
    {".tesc", SOURCE_SHADER},       {".tese", SOURCE_SHADER},       {".geom", SOURCE_SHADER},
    {".frag", SOURCE_SHADER},       {".comp", SOURCE_SHADER},       {".task", SOURCE_SHADER},
    {".mesh", SOURCE_SHADER},       {".vsh", SOURCE_SHADER},        {".hsh", SOURCE_SHADER},
    {".dsh", SOURCE_SHADER},        {".gsh", SOURCE_SHADER},        {".psh", SOURCE_SHADER},
    {".csh", SOURCE_SHADER},        {".hlsli", SOURCE_HEADER},      {".hlslh", SOURCE_HEADER},
    {".fxh", SOURCE_HEADER},        {".ush", SOURCE_HEADER},        {".cginc", SOURCE_HEADER},
    {".h", SOURCE_SHARED_HEADER},   {".hpp", SOURCE_SHARED_HEADER}, {".inc", SOURCE_SHARED_HEADER},
    {".inl", SOURCE_SHARED_HEADER},
};

SourceKind source_kind_of(const char *path)
{
    const char *ending = strrchr(path_name(path), '.');
    for (uint32_t i = 0; ending && i < COUNT_OF(endings); i++) {
        if (ascii_equal_any_case(ending, endings[i].ending))
            return endings[i].kind;
    }
    return SOURCE_OTHER;
}
