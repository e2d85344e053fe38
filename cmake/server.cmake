# hlspv-lsp. It alone needs a library besides libc, Jansson, and is left out where that is missing.

# The playground links the index too, beside hlspv_insides.
file(GLOB index_sources CONFIGURE_DEPENDS src/programs/index/*.c)
add_library(hlspv_index OBJECT EXCLUDE_FROM_ALL ${index_sources})
target_include_directories(hlspv_index PRIVATE src ${SPIRV_HEADERS_DIR})
target_link_libraries(hlspv_index PRIVATE hlspv_insides)

find_path(HLSPV_JANSSON_HEADERS jansson.h)
find_library(HLSPV_JANSSON_LIBRARY jansson)
if(NOT HLSPV_JANSSON_HEADERS OR NOT HLSPV_JANSSON_LIBRARY)
    message(STATUS "Jansson is not installed, so hlspv-lsp will not be built")
    return()
endif()

file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS src/programs/lsp/*.c)
add_executable(hlspv-lsp ${server_sources} ${client_sources})
target_include_directories(hlspv-lsp PRIVATE src ${SPIRV_HEADERS_DIR} ${HLSPV_JANSSON_HEADERS})
target_link_libraries(hlspv-lsp PRIVATE ${HLSPV_JANSSON_LIBRARY} Threads::Threads)
if(HLSPV_CAN_OPTIMIZE_WHOLE)
    # hlspv_index would not do, since it may call the library by the prefixed names of hlspv_insides.
    target_sources(hlspv-lsp PRIVATE ${index_sources})
    hlspv_optimize_whole(hlspv-lsp)
    hlspv_favor_speed(hlspv-lsp)
    target_link_libraries(hlspv-lsp PRIVATE hlspv_objects)
else()
    target_link_libraries(hlspv-lsp PRIVATE hlspv_index hlspv_insides)
endif()
if(MSVC)
    target_link_options(hlspv-lsp PRIVATE /STACK:8388608)
endif()
