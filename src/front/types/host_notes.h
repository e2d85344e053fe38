/* What a declaration tells the application, and not the GPU. None of it reaches the module: only
 * reflection shows it. */
#pragma once

#include "front/types/type.h"

/* One item of an effect's `< string label = "Tint"; float most = 4; >`. */
typedef struct {
    const Name *name;
    const Type *type;
    const Name *string;   /* if the type is `string` */
    const Scalar *leaves; /* otherwise */
} EffectAnnotation;

struct HostNotes {
    VEC(EffectAnnotation) annotations;
    const Scalar *default_leaves; /* a uniform's initializer, if that is a constant */
};
