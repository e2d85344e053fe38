/* The pictures of `hlspv run`. JavaScript reads and writes them, in place of libpng. */

#include "host.h"
#include "programs/cli/run/session.h"

bool picture_read(RunSession *session, const char *path, PngPicture *picture)
{
    size_t size;
    const void *bytes = run_read_file(session, path, &size);
    if (!bytes)
        return false;
    uint32_t shape[2];
    void *pixels;
    const char *problem = host_problem(host_decode_picture(bytes, size, shape, &pixels));
    if (problem)
        return run_refuse(session, "cannot read '%s' as a picture: %s", path, problem);
    *picture = (PngPicture){run_keep(session, pixels), shape[0], shape[1]};
    return true;
}

void *picture_encode(RunSession *session, const PngPicture *picture, size_t *size)
{
    uint32_t shape[] = {picture->width, picture->height};
    void *bytes;
    const char *problem = host_problem(host_encode_picture(picture->pixels, shape, &bytes, size));
    if (problem) {
        run_refuse(session, "cannot make a picture: %s", problem);
        return NULL;
    }
    return run_keep(session, bytes);
}
