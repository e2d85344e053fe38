# libhlspv_run, static and shared: the runner, with its own copy of the little that it borrows from
# the compiler's sources.

file(GLOB borrowed_sources CONFIGURE_DEPENDS src/base/arithmetic/*.c src/back/ir/grammar.c)
list(FILTER borrowed_sources EXCLUDE REGEX "scalar_text")
list(APPEND borrowed_sources ${platform_sources})

# Compiles a target's sources as the runner's are.
function(hlspv_compile_as_runner target)
    target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:hlspv_runner,INCLUDE_DIRECTORIES>)
    target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:hlspv_runner,COMPILE_OPTIONS>)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

add_library(hlspv_run_borrowed OBJECT ${borrowed_sources})
hlspv_compile_as_runner(hlspv_run_borrowed)
set(run_objects $<TARGET_OBJECTS:hlspv_runner> $<TARGET_OBJECTS:hlspv_run_borrowed>)

if(HLSPV_CAN_JOIN_OBJECTS)
    set(joined ${PROJECT_BINARY_DIR}/hlspv_run$<CONFIG>.o)
    hlspv_join_objects(${joined} hlspv_runner hlspv_run_borrowed)
    add_library(hlspv_run STATIC ${joined})
else()
    hlspv_write_prefixes(${sources} ${runner_sources})
    # The command links the runner beside either set of the compiler's objects, so all must agree
    # on the names.
    foreach(target hlspv_runner hlspv_objects)
        if(TARGET ${target})
            hlspv_use_prefixes(${target})
        endif()
    endforeach()
    add_library(hlspv_run STATIC ${run_objects})
endif()
add_library(hlspv::run ALIAS hlspv_run)
set(run_libraries hlspv_run)

if(HLSPV_SHARED)
    if(HLSPV_CAN_EXPORT_OBJECTS)
        # The same objects serve. The linker drops the borrowed functions that nothing calls.
        target_compile_options(hlspv_run_borrowed PRIVATE -ffunction-sections -fdata-sections)
        add_library(hlspv_run_shared SHARED ${run_objects})
        hlspv_export_api(hlspv_run_shared hlspv_runner run.h)
        target_link_options(hlspv_run_shared PRIVATE LINKER:--gc-sections)
    else()
        add_library(hlspv_run_shared SHARED ${runner_sources} $<TARGET_OBJECTS:hlspv_run_borrowed>)
        hlspv_compile_as_runner(hlspv_run_shared)
    endif()
    add_library(hlspv::run_shared ALIAS hlspv_run_shared)
    set_target_properties(hlspv_run_shared PROPERTIES OUTPUT_NAME hlspv_run PDB_NAME hlspv_run_shared
                          DEFINE_SYMBOL HLSPV_EXPORTS VERSION ${PROJECT_VERSION} SOVERSION 0)
    list(APPEND run_libraries hlspv_run_shared)
endif()
if(MSVC)
    # The shared library's import library takes the plain name.
    set_target_properties(hlspv_run PROPERTIES OUTPUT_NAME hlspv_run_static)
endif()

foreach(target IN LISTS run_libraries)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PRIVATE Threads::Threads)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
endforeach()
