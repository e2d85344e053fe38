/* The files and streams of platform.h, which JavaScript keeps on a disk or in memory. */

#include "host.h"
#include "platform/places.h"

#include <stdlib.h>
#include <string.h>

const char platform_absent[] = "no such file or folder";
const char platform_denied[] = "permission is denied";
const char platform_busy[] = "another program has it open";

const char *host_problem(HostResult result)
{
    static char *words;
    switch (result) {
    case HOST_OK: return NULL;
    case HOST_ABSENT: return platform_absent;
    case HOST_DENIED: return platform_denied;
    case HOST_EXISTS: return platform_busy;
    case HOST_OTHER: break;
    }
    free(words);
    words = host_last_problem();
    return words ? words : "out of memory";
}

FileFacts platform_examine(const char *path)
{
    uint64_t facts[10];
    if (host_examine(path, facts) != HOST_OK)
        return (FileFacts){.kind = FILE_MISSING};
    return (FileFacts){.kind = (FileKind)facts[0],
                       .size = facts[1],
                       .modified = facts[2],
                       .changed = facts[3],
                       .volume = facts[4],
                       .number = facts[5],
                       .name_count = (uint32_t)facts[6],
                       .permissions = (uint32_t)facts[7],
                       .owner = (uint32_t)facts[8],
                       .group = (uint32_t)facts[9]};
}

const char *platform_read(const char *path, uint64_t offset, void *bytes, size_t *size)
{
    return host_problem(host_read(path, (double)offset, bytes, size));
}

bool platform_list(const char *folder, void (*visit)(void *user, const char *name), void *user)
{
    char *names;
    if (host_list(folder, &names) != HOST_OK)
        return false;
    for (const char *name = names; *name; name += strlen(name) + 1)
        visit(user, name);
    free(names);
    return true;
}

const char *platform_create(const char *path, const void *bytes, size_t size)
{
    return host_problem(host_create(path, bytes, size, NULL));
}

/* Node.js has no locks, so any file at the path counts as another writer's. */
const char *platform_create_temporary(const char *path, const void *bytes, size_t size,
                                      const FileFacts *model, FileLock *lock)
{
    uint32_t like[] = {model->permissions, model->owner, model->group};
    *lock = 0;
    return host_problem(host_create(path, bytes, size, model->kind == FILE_MISSING ? NULL : like));
}

void platform_unlock(FileLock lock)
{
    (void)lock;
}

const char *platform_rewrite(const char *path, const void *bytes, size_t size)
{
    return host_problem(host_overwrite(path, bytes, size));
}

const char *platform_write_device(const char *path, const void *bytes, size_t size)
{
    return host_problem(host_overwrite(path, bytes, size));
}

const char *platform_rename(const char *from, const char *to)
{
    return host_problem(host_rename(from, to));
}

const char *platform_remove(const char *path)
{
    return host_problem(host_remove(path));
}

void platform_make_folder(const char *path)
{
    host_make_folder(path);
}

char *platform_follow_link(const char *path)
{
    return host_follow_link(path);
}

char *platform_resolve(const char *path)
{
    return host_resolve(path);
}

const char *platform_print(Stream stream, const void *bytes, size_t size)
{
    return host_problem(host_print((int)stream, bytes, size));
}

const char *platform_read_input(void *bytes, size_t *size)
{
    return host_problem(host_read_input(bytes, size));
}

bool platform_is_terminal(Stream stream)
{
    return host_is_terminal((int)stream);
}

const char *platform_lock(const char *path, FileLock *lock)
{
    (void)path;
    *lock = 0;
    return "the WebAssembly build cannot lock a file";
}

const char *platform_write_at(FileLock lock, uint64_t offset, const void *bytes, size_t size)
{
    (void)offset, (void)bytes, (void)size;
    return platform_lock(NULL, &lock);
}

void platform_release(FileLock lock)
{
    (void)lock;
}
