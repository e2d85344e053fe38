/* IDxcVersionInfo. The version is that of the DXC that hlspv follows, since callers choose their
 * flags by it. The commit hash holds hlspv's own version, since callers key their shader caches by
 * the hash. */

#include "platform/com.h"
#include "programs/dxcompiler/classes.h"

#include <stdio.h>
#include <string.h>

static HResult METHOD get_version(ComInterface *self, uint32_t *major, uint32_t *minor)
{
    (void)self;
    if (!major || !minor)
        return STATUS_INVALID_ARGUMENT;
    *major = HLSPV_DXC_MAJOR;
    *minor = HLSPV_DXC_MINOR;
    return STATUS_OK;
}

static HResult METHOD get_flags(ComInterface *self, uint32_t *flags)
{
    (void)self;
    if (!flags)
        return STATUS_INVALID_ARGUMENT;
    *flags = 0;
    return STATUS_OK;
}

static HResult give_text(const char *text, char **copy)
{
    size_t size = strlen(text) + 1;
    *copy = platform_allocate_for_host(size);
    if (!*copy)
        return STATUS_NO_MEMORY;
    memcpy(*copy, text, size);
    return STATUS_OK;
}

static HResult METHOD get_commit(ComInterface *self, uint32_t *count, char **hash)
{
    (void)self;
    if (!count || !hash)
        return STATUS_INVALID_ARGUMENT;
    *count = HLSPV_VERSION_NUMBER;
    return give_text("hlspv-" HLSPV_VERSION, hash);
}

static HResult METHOD get_description(ComInterface *self, char **description)
{
    (void)self;
    if (!description)
        return STATUS_INVALID_ARGUMENT;
    char text[64];
    snprintf(text, sizeof text, "%d.%d.%d (hlspv %s)", HLSPV_DXC_MAJOR, HLSPV_DXC_MINOR,
             HLSPV_DXC_RELEASE, HLSPV_VERSION);
    return give_text(text, description);
}

const VersionMethods version_methods = {UNKNOWN_METHODS, get_version, get_flags, get_commit};
const Version3Methods version_3_methods = {UNKNOWN_METHODS, get_description};
