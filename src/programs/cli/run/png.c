/* Reads and writes PNG with libpng, or refuses to in a build that lacks it. */

#include "programs/cli/run/session.h"

#ifdef HLSPV_HAS_PNG

#include <png.h>

bool picture_read(RunSession *session, const char *path, PngPicture *picture)
{
    size_t size;
    const void *bytes = run_read_file(session, path, &size);
    if (!bytes)
        return false;
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, bytes, size))
        return run_refuse(session, "cannot read '%s' as a PNG: %s", path, image.message);
    image.format = PNG_FORMAT_RGBA;
    /* Without this, libpng takes 16-bit channels for linear light, and brightens them. */
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    *picture = (PngPicture){run_allocate(session, path, (uint64_t)image.width * image.height, 4),
                            image.width, image.height};
    bool is_read = picture->pixels && png_image_finish_read(&image, NULL, picture->pixels, 0, NULL);
    if (picture->pixels && !is_read)
        run_refuse(session, "cannot read '%s' as a PNG: %s", path, image.message);
    png_image_free(&image);
    return is_read;
}

void *picture_encode(RunSession *session, const PngPicture *picture, size_t *size)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = picture->width,
                       .height = picture->height,
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t room = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = run_keep(session, must_reallocate(NULL, room));
    if (!png_image_write_to_memory(&image, bytes, &room, 0, picture->pixels, 0, NULL)) {
        run_refuse(session, "cannot make a PNG: %s", image.message);
        return NULL;
    }
    *size = room;
    return bytes;
}

#else

static bool refuse_png(RunSession *session)
{
    return run_refuse(session,
                      "this hlspv was built without libpng, so it reads and writes no PNG\n"
                      "  help: install libpng's headers, and build it again");
}

bool picture_read(RunSession *session, const char *path, PngPicture *picture)
{
    (void)path, (void)picture;
    return refuse_png(session);
}

void *picture_encode(RunSession *session, const PngPicture *picture, size_t *size)
{
    (void)picture;
    *size = 0;
    refuse_png(session);
    return NULL;
}

#endif
