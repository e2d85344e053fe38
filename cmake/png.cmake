# Gives the command libpng, for the pictures of `hlspv run`. Without it the command still builds, and
# refuses PNG files. The libraries never link it.

option(HLSPV_PNG "Let the command read and write PNG, if libpng is found" ${PROJECT_IS_TOP_LEVEL})

if(HLSPV_PNG)
    # Archives come first, since a shared library could not go into a static command.
    find_path(HLSPV_PNG_HEADERS png.h)
    find_library(HLSPV_PNG_LIBRARY NAMES libpng16.a libpng.a png16 png libpng16)
    find_library(HLSPV_ZLIB_LIBRARY NAMES libz.a z zlib)
endif()

if(HLSPV_PNG AND HLSPV_PNG_HEADERS AND HLSPV_PNG_LIBRARY AND HLSPV_ZLIB_LIBRARY)
    set_property(SOURCE src/programs/cli/run/png.c APPEND PROPERTY COMPILE_DEFINITIONS HLSPV_HAS_PNG)
    set_property(SOURCE src/programs/cli/run/png.c APPEND PROPERTY INCLUDE_DIRECTORIES ${HLSPV_PNG_HEADERS})
    target_link_libraries(hlspv PRIVATE ${HLSPV_PNG_LIBRARY} ${HLSPV_ZLIB_LIBRARY} $<$<BOOL:${UNIX}>:m>)
    if(NOT HLSPV_PNG_LIBRARY MATCHES "\\.a$" OR NOT HLSPV_ZLIB_LIBRARY MATCHES "\\.a$")
        set(HLSPV_STATIC_COMMAND OFF)
    endif()
elseif(HLSPV_PNG)
    message(STATUS "libpng was not found, so 'hlspv run' will refuse PNG files")
endif()
