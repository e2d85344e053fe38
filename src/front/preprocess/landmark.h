/* Landmarks are the events of preprocessing that an editor needs and the tokens do not show, in the
 * order in which they happened. None is recorded unless FrontOptions.keeps_index is set. */
#pragma once

#include "base/name.h"
#include "base/vector.h"

typedef enum {
    LANDMARK_DEFINITION, /* of the macro `name` */
    LANDMARK_INCLUDE,    /* of the file whose path is `name`, whether or not it was read again */
    LANDMARK_INACTIVE,   /* a conditional skipped the lines between those of `loc` and `end` */
    LANDMARK_FILE_END,
} LandmarkKind;

typedef struct {
    LandmarkKind kind;
    Loc loc, end;
    const Name *name;
} Landmark;

typedef VEC(Landmark) Landmarks;
