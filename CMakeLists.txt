cmake_minimum_required(VERSION 3.21)

file(STRINGS include/hlspv/hlspv.h version REGEX "define HLSPV_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(hlspv VERSION ${version} LANGUAGES C)

option(HLSPV_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HLSPV_SHARED "Build the shared library too" ${PROJECT_IS_TOP_LEVEL})
option(HLSPV_STATIC_COMMAND "Link the command statically where that is possible" ON)
option(HLSPV_WERROR "Treat warnings as errors" OFF)
set(HLSPV_SANITIZE "" CACHE STRING "Sanitizers: ON for address,undefined, or a list for -fsanitize")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
include(cmake/toolchain.cmake)
include(cmake/symbols.cmake)

find_package(Threads REQUIRED)
include(cmake/generated.cmake)
include(cmake/headers.cmake)

# platform/com.c is left out, since only libdxcompiler may need a dynamic loader. Only the command
# starts processes.
set(platform_sources src/platform/letter_case.c src/platform/posix.c src/platform/windows.c)
list(TRANSFORM platform_sources PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/base/*.c src/front/*.c src/mapping/*.c src/back/*.c
     src/report/*.c src/driver/*.c)
list(APPEND sources ${platform_sources} ${scanner})
add_custom_target(hlspv_scanner DEPENDS ${scanner})

function(hlspv_add_library name kind)
    add_library(${name} ${kind} ${ARGN} ${sources})
    add_dependencies(${name} hlspv_scanner)
    target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       PRIVATE src ${SPIRV_HEADERS_DIR})
    target_link_libraries(${name} PRIVATE Threads::Threads)
endfunction()

# Unit tests and fuzzers link these objects, to reach what the static library hides.
hlspv_add_library(hlspv_insides OBJECT)
set_target_properties(hlspv_insides PROPERTIES POSITION_INDEPENDENT_CODE ON)
hlspv_keep_small(hlspv_insides)
if(HLSPV_CAN_JOIN_OBJECTS)
    set(joined ${PROJECT_BINARY_DIR}/hlspv$<CONFIG>.o)
    hlspv_join_objects(${joined} hlspv_insides)
    add_library(hlspv_static STATIC ${joined})
else()
    hlspv_use_prefixes(hlspv_insides)
    add_library(hlspv_static STATIC $<TARGET_OBJECTS:hlspv_insides>)
endif()
add_library(hlspv::static ALIAS hlspv_static)
target_include_directories(hlspv_static PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(hlspv_static PRIVATE Threads::Threads)
set_target_properties(hlspv_static PROPERTIES LINKER_LANGUAGE C)
if(NOT MSVC)
    set_target_properties(hlspv_static PROPERTIES OUTPUT_NAME hlspv)
endif()

if(HLSPV_SHARED)
    if(HLSPV_CAN_EXPORT_OBJECTS AND NOT HLSPV_CAN_OPTIMIZE_WHOLE)
        # The same objects serve, which halves the time of a Debug build.
        add_library(hlspv_shared SHARED $<TARGET_OBJECTS:hlspv_insides>)
        hlspv_export_api(hlspv_shared hlspv_insides hlspv.h)
        target_include_directories(hlspv_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
        target_link_libraries(hlspv_shared PRIVATE Threads::Threads)
    else()
        hlspv_add_library(hlspv_shared SHARED)
    endif()
    add_library(hlspv::shared ALIAS hlspv_shared)
    set_target_properties(hlspv_shared PROPERTIES OUTPUT_NAME hlspv PDB_NAME hlspv_shared
                          DEFINE_SYMBOL HLSPV_EXPORTS VERSION ${PROJECT_VERSION} SOVERSION 0)
    hlspv_optimize_whole(hlspv_shared)
    hlspv_keep_small(hlspv_shared)
endif()

# The static library holds plain machine code, so that any linker can take it. An optimized command
# therefore compiles the library's sources again, as hlspv_objects, for link-time optimization.
file(GLOB client_sources CONFIGURE_DEPENDS src/programs/client/*.c)
file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS src/programs/cli/*.c src/platform/process_*.c)
add_executable(hlspv ${command_sources} ${client_sources})
add_executable(hlspv::hlspv ALIAS hlspv)
target_include_directories(hlspv PRIVATE src)
if(HLSPV_CAN_OPTIMIZE_WHOLE)
    hlspv_add_library(hlspv_objects OBJECT)
    hlspv_optimize_whole(hlspv_objects hlspv)
    hlspv_favor_speed(hlspv_objects hlspv)
    target_link_libraries(hlspv PRIVATE hlspv_objects Threads::Threads)
else()
    target_link_libraries(hlspv PRIVATE hlspv_insides Threads::Threads)
endif()
include(cmake/png.cmake)
hlspv_link_statically(hlspv)
if(MSVC)
    # A job may need all of the 1 MB that a program gets by default.
    target_link_options(hlspv PRIVATE /STACK:8388608)
endif()

include(cmake/runner.cmake)
include(cmake/extras.cmake)
include(cmake/run_library.cmake)
include(cmake/server.cmake)
include(cmake/package.cmake)

if(HLSPV_TESTS)
    enable_testing()
    add_subdirectory(Test)
endif()
