/* What a COM library asks of the operating system beyond platform.h. Only libdxcompiler links this,
 * so that the command and libhlspv need neither a dynamic loader nor Windows's ole32.dll. */
#pragma once

#include <stddef.h>

/* The caller casts it to the function's real type. */
typedef void LoadedFunction(void);

/* Loads a shared library, which stays loaded, and returns one of its functions. Returns null if the
 * library or the function is missing. The path is UTF-8. */
LoadedFunction *platform_load_function(const char *library_path, const char *name);
/* The path of a file in the folder from which this library was loaded, to be freed. If that was
 * through a link, the folder of the library's own file is tried next. Null if there is no such
 * file.
 */
char *platform_find_beside_library(const char *name);
/* Allocates memory that the host program will free with CoTaskMemFree. */
void *platform_allocate_for_host(size_t size);
