/* IDxcVersionInfo. The version is that of the DXC that hlspv follows, since callers choose their
 * flags by it. The commit is hlspv's version, since they key their caches by that. */

#include "dxcompiler/classes.h"
#include "dxcompiler/system.h"

#include <string.h>

static Status METHOD get_version(Interface *self, uint32_t *major, uint32_t *minor)
{
    (void)self;
    if (!major || !minor)
        return STATUS_WRONG_ARGUMENT;
    *major = HLSPV_DXC_MAJOR;
    *minor = HLSPV_DXC_MINOR;
    return STATUS_OK;
}

static Status METHOD get_flags(Interface *self, uint32_t *flags)
{
    (void)self;
    if (!flags)
        return STATUS_WRONG_ARGUMENT;
    *flags = 0;
    return STATUS_OK;
}

static Status METHOD get_commit(Interface *self, uint32_t *count, char **hash)
{
    static const char name[] = "hlspv-" HLSPV_VERSION;
    (void)self;
    if (!count || !hash)
        return STATUS_WRONG_ARGUMENT;
    *count = HLSPV_VERSION_NUMBER;
    *hash = system_allocate_for_caller(sizeof name);
    if (!*hash)
        return STATUS_NO_MEMORY;
    memcpy(*hash, name, sizeof name);
    return STATUS_OK;
}

const VersionMethods version_methods = {UNKNOWN_METHODS, get_version, get_flags, get_commit};
