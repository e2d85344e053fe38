/* What an editor needs of the preprocessor's work, in the order that it was done. Nothing is
 * recorded unless FrontOptions.keeps_index is set. */
#pragma once

#include "base/name.h"
#include "base/vector.h"

typedef enum {
    LANDMARK_DEFINITION, /* of the macro `name` */
    LANDMARK_INCLUDE,    /* of the file whose path is `name`, whether or not it was read again */
    LANDMARK_INACTIVE,   /* a conditional left out the lines between this one and that of `end` */
    LANDMARK_FILE_END,
} LandmarkKind;

typedef struct {
    LandmarkKind kind;
    Loc loc, end;
    const Name *name;
} Landmark;

typedef VEC(Landmark) Landmarks;
