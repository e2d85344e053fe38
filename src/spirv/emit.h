/* Legal IR to the words of a SPIR-V module. */
#pragma once

#include "ir/ir.h"

/* Reports what the target version or the allowed extensions cannot express. `implied` gets the
 * capabilities that it would declare only under --strict-capabilities. */
Words spirv_emit(const IrModule *module, Words *implied);
